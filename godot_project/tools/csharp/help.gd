extends RefCounted
## A class's help page, as the summaries of C# doc comments.

const Spelling := preload("spelling.gd")
const _FOLDER := "res://../rust/nodes/src/editor/help"

var _texts: Dictionary[String, String] = {}
var _link := RegEx.create_from_string(r"\[(?:(method|member|signal|constant|param) )?([\w.]+)\]")


func _init(named: String) -> void:
	var page := XMLParser.new()
	page.open_buffer(FileAccess.get_file_as_bytes(ProjectSettings.globalize_path(_FOLDER).path_join(named + ".xml")))
	var subject := ""
	while page.read() == OK:
		if page.get_node_type() == XMLParser.NODE_TEXT:
			_texts[subject] = _texts.get(subject, "") + page.get_node_data()
		elif page.get_node_type() == XMLParser.NODE_ELEMENT and page.get_node_name() != "param":
			subject = page.get_named_attribute_value("name") if page.has_attribute("name") else subject


## The first paragraph about the class or one of its members.
func summary(subject: String) -> String:
	var text := _texts[subject].strip_edges().get_slice("\n", 0).xml_escape()
	text = text.replace("[code]", "<c>").replace("[/code]", "</c>").replace("[b]", "").replace("[/b]", "")
	for link: RegExMatch in _link.search_all(text):
		text = text.replace(link.get_string(), "<c>%s</c>" % _spelled(link.get_string(1), link.get_string(2)))
	return "/// <summary>%s</summary>" % text


func _spelled(kind: String, target: String) -> String:
	if kind == "constant":
		for its: Array in Spelling.ENUMS.values():
			target = target.replace(its[1], its[0] + ".")
		return target.get_basename() + "." + target.get_extension().to_lower().to_pascal_case()
	return target.to_camel_case() if kind == "param" else ".".join(Array(target.split(".")).map(Spelling.member))
