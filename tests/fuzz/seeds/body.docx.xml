<w:document xmlns:w="w"><w:style w:styleId="C"><w:name w:val="Code"/></w:style><w:p><w:pPr/><w:bookmarkStart/><w:r><w:t>Open the pu</w:t></w:r>
<w:r><w:rPr><w:b/><w:lang w:val="en-US"/></w:rPr><w:t>mp</w:t><w:tab/><w:br/></w:r><w:hyperlink><w:r><w:t>here</w:t></w:r></w:hyperlink>
<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>HYPERLINK</w:instrText><w:fldChar w:fldCharType="separate"/><w:t>a link</w:t><w:fldChar w:fldCharType="end"/></w:r>
<w:sdt><w:sdtContent><w:r><w:rPr><w:rStyle w:val="C"/></w:rPr><w:t>x</w:t><w:drawing><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:drawing></w:r></w:sdtContent></w:sdt></w:p></w:document>
