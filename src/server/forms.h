// The fields of a query or of a form, in their order.
#pragma once

#include <string>
#include <vector>

namespace termwise::server {

using Fields = std::vector<std::pair<std::string, std::string>>;

// application/x-www-form-urlencoded, as the URL Standard has it.
Fields parse_form(std::string_view text);
// multipart/form-data (RFC 7578). `type` is the whole Content-Type, which names the boundary.
Fields parse_multipart(std::string_view body, std::string_view type);

}  // namespace termwise::server
