<worksheet><si><r><t>pump_x000A_</t></r><rPh><t>p</t></rPh></si><row r="1"><c r="A1" t="inlineStr"><is><t>en</t></is></c><c r="C1" t="str"><v>German_word</v></c></row>
<row><c t="s"><v>0</v></c><c t="b"><v>1</v></c><c><v>3</v></c></row><row r="3"><c r="C3"><v>4</v></c></row><mergeCell ref="A2:A3"/></worksheet>
