<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE resources [<!ENTITY app "Foo">]>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- the comment -->
    <string name="a">Don\'t open the <b>file</b> <xliff:g id="x">%1$s</xliff:g> in &app;.</string>
    <string name="b" translatable="false">The name</string>
    <string name="c">"Replace the pump: "</string>
    <string name="d"><![CDATA[Click <a href=\"x\">here</a> to save.]]></string>
    <string name="e">@string/a</string><string name="f"/>
    <plurals name="p">
        <item quantity="other">%d files were deleted.\nClose the window.</item>
    </plurals>
</resources>
