//! What the readers make of good files, of files as people save them, and of bad ones.

use state_machine_core::Machine;
use state_machine_core::file::{self, Format};

use crate::support::journal::Journal;
use crate::support::load;
use crate::support::outline::outline;

const JSON: &str = include_str!("../fixtures/version_1.json");
const SCXML: &str = include_str!("../fixtures/version_1.scxml");

#[track_caller]
fn read(text: impl AsRef<[u8]>, format: Format) -> String {
    load(&text, format).unwrap();
    outline(&file::read(text.as_ref(), format).0)
}

/// Each line of `text` that should have a problem ends with ` !! ` and a part of the message.
#[track_caller]
pub(crate) fn assert_problems(text: &str, format: Format) {
    let (mut file, mut expected) = (String::new(), Vec::new());
    for (index, line) in text.lines().enumerate() {
        let mut parts = line.split(" !! ");
        file += &format!("{}\n", parts.next().unwrap());
        expected.extend(parts.map(|part| (format!("line {}: ", index + 1), part)));
    }
    let mut problems = load(file, format).unwrap_err();
    for (line, part) in expected {
        let found = problems.iter().position(|problem| problem.starts_with(&line) && problem.contains(part));
        problems.remove(found.unwrap_or_else(|| panic!("no {line}{part} among {problems:#?}")));
    }
    assert_eq!(problems, [""; 0]);
}

#[track_caller]
fn assert_first_problem(text: impl AsRef<[u8]>, format: Format, start: &str) {
    let problems = load(text, format).unwrap_err();
    assert!(problems[0].starts_with(start), "{problems:?}");
}

#[test]
fn the_frozen_files_read_as_they_always_have() {
    assert_eq!(read(JSON, Format::Json), include_str!("../fixtures/version_1.json.txt"));
    assert_eq!(read(SCXML, Format::Scxml), include_str!("../fixtures/version_1.scxml.txt"));
}

#[test]
fn marks_encodings_and_line_ends_make_no_difference() {
    for (text, format) in [(JSON, Format::Json), (SCXML, Format::Scxml)] {
        let text = text.replace("Lamp", "Lámpa灯");
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for variant in [windows.into_bytes(), little, big] {
            assert_eq!(read(variant, format), read(&text, format));
        }
    }
}

#[test]
fn spaces_round_a_name_make_no_difference() {
    let spaced = JSON.replace(r#""buy""#, r#"" buy ""#).replace(r#""Served""#, r#""Served ""#);
    assert_eq!(read(spaced, Format::Json), read(JSON, Format::Json));
}

#[test]
fn the_namespace_may_be_prefixed_or_left_out() {
    let plain = r#"<scxml><state id="a"><transition event="e" target="a"/></state></scxml>"#;
    let prefixed = r#"<s:scxml xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:x="urn:x"><s:state x:id="b" id="a"><s:transition event="e" cond="" target="a"/></s:state></s:scxml>"#;
    assert_eq!(read(prefixed, Format::Scxml), read(plain, Format::Scxml));
}

#[test]
fn a_history_with_nothing_to_remember_stands_for_its_parent() {
    let text = r#"<scxml initial="h"><state id="other"/>
        <state id="a"><history id="h" type="deep"/><transition event="again" target="h"/></state></scxml>"#;
    let machine: Machine = Machine::new(load(text, Format::Scxml).unwrap());
    machine.start(&mut ());
    assert!(machine.is_in("a"));
    assert!(machine.send(&mut (), "again") && machine.is_in("a"));
}

#[test]
fn the_format_comes_from_the_extension() {
    let formats = ["res://a.b/Door.SCXML", "C:\\charts\\x.json", "door.xml", "a.json/b", "json"].map(Format::of_path);
    assert_eq!(formats, [Some(Format::Scxml), Some(Format::Json), None, None, None]);
}

#[test]
fn every_mistake_in_json_is_reported_at_once() {
    let text = r#"{
      "version": 1, "stats": {}, !! a chart has no key "stats". Did you mean "states"?
      "data": { "x": 1,
        "x": { "y": 1, "y": 2 } }, !! duplicate key "x", also used on line 3 !! duplicate key "y"
      "initial": "Nowhere",
      "states": {
        "A": { "kind": "paralel" }, !! Did you mean "parallel"?
        "A": [], !! duplicate id "A" !! must be an object in braces, not a list
        "B": { "on_entry": "x", "deferred_events": [3] }, !! Did you mean "on_enter"? !! a name in quotes, not 3
        "C": { "transitions": [
          { "taget": "B", "event": "" }, !! Did you mean "target"? !! "event" is empty
          { "target": "Cc", "delay": "2s" }, !! no state "Cc" !! a number of seconds, not "2s"
          { "target": ["B", "C"], "delay": -1 }, !! can't both be the target !! the delay is -1
          { "guard": true, "reenter": "yes" }, !! an expression in quotes !! true or false
          "B" !! a transition must be an object
        ], "on_exit": [
          { "rase": "e" }, !! Did you mean "raise"?
          { "value": 1 }, !! must say what it does
          { "set": "x" }, !! nothing to store
          { "send": "e", "value": 1, "expr": "1" }, !! both "value" and "expr"
          { "raise": "e", "delay": 1 }, !! an action with "raise" has no key "delay"
          { "if": "x" }, !! Add a "then"
          null !! an action must be a name in quotes, not null
        ] }
      }
    }"#;
    assert_problems(&text.replacen('{', "{ !! no state \"Nowhere\"", 1), Format::Json);
}

#[test]
fn every_mistake_in_scxml_is_reported_at_once() {
    let text = r##"<scxml xmlns="http://www.w3.org/2005/07/scxml" binding="lat"> !! "late"?
      <script>x = 1</script> !! <script> needs a JavaScript engine
      <datamodel><data id="x" src="x.json"/> !! "src" on <data> is not supported
        <data id="x" expr="1">2</data> !! duplicate id "x", also used on line 3 !! both "expr" and text
        <data><book/></data></datamodel> !! <data> has no "id" !! XML as the value
      <state id="a" intial="b"> !! Did you mean "initial"?
        <invoke src="other.scxml"/> !! <invoke> is not supported
        <onEntry/> !! Did you mean "onentry"?
        oops !! stray text, "oops"
        <transition event="e" target="nowhere" type="local"/> !! no state "nowhere" !! type="local"
        <onentry>
          <foreach array="x" item="y"/> !! <foreach> needs a JavaScript engine
          <raise/> !! <raise> has no "event"
          <assign location="x.y" expr="1"/> !! location="x.y" is not supported
          <assign location="_event"/> !! system variable !! <assign> has no "expr"
          <send event="e" delay="5" target="#_kid"/> !! Write delay="5s" for seconds, or delay="5ms" !! target="#_kid"
          <send eventexpr="x" delayexpr="'1' + 's'"/> !! eventexpr="x" is not supported !! delayexpr=
          <send event="e" target="#_parent" delay="1s" type="http" idlocation="x"/> !! can't be delayed !! type="http" !! "idlocation"
          <send event="e"><content>1</content><param name="p"/><param name="q" expr="1"/></send> !! data twice !! exactly one
          <cancel/> !! <cancel> has no "sendid"
          <if><else><log/></else><elseif cond="x"/></if> !! <if> has no "cond" !! only divides !! comes after <else>
        </onentry>
      </state>
      <state id="b" initial="c"><initial><transition cond="x" target="c"/></initial> !! second place !! always taken
        <state id="c"><initial/></state> !! leads nowhere
        <final id="a"><donedata/><transition target="c"/></final> !! duplicate id "a" !! <donedata> !! can't contain <transition>
      </state>
    </scxml>"##;
    assert_problems(text, Format::Scxml);
}

#[test]
fn text_that_is_no_chart_is_named_with_its_line() {
    assert_first_problem(" \n", Format::Json, "line 1: the file is empty");
    assert_first_problem("[]", Format::Json, "line 1: a chart must be an object");
    assert_first_problem("{\n\"version\": 1,\n}", Format::Json, "line 3: the file is not valid JSON");
    assert_first_problem(r#"{"states":{"a":{}}}"#, Format::Json, "line 1: the chart has no version");
    assert_first_problem("{\"new\":0,\n\"version\":3}", Format::Json, "line 2: the chart has version 3");
    assert_first_problem(
        b"{\"version\":1,\n\"states\":{\"Caf\xe9\":{}}}",
        Format::Json,
        "line 2: the file is not in UTF-8",
    );
    assert_first_problem("<scxml>\n<state>\n</scxml>", Format::Scxml, "line 3: the file is not valid XML");
    assert_first_problem("<scxml>\n<state/>\n", Format::Scxml, "line 2: the file is not valid XML");
    assert_first_problem(
        "\n<!DOCTYPE a [<!ENTITY b 'c'>]><scxml/>",
        Format::Scxml,
        "line 2: the file is not valid XML",
    );
    assert_first_problem("<svg/>", Format::Scxml, "line 1: this is not SCXML");
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for (text, format) in [(JSON, Format::Json), (SCXML, Format::Scxml)] {
        for length in 0..text.trim_end().len() {
            assert!(!file::read(&text.as_bytes()[..length], format).1.is_empty(), "at {length}");
        }
    }
}

/// The guard of the one transition of a chart with the states `Open` and `a-1.b`, and the variable `x`.
fn guard(model: &str, condition: &str) -> Result<String, String> {
    let condition = condition.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let text = format!(
        r#"<scxml datamodel="{model}"><datamodel><data id="x" expr="1"/></datamodel><state id="a-1.b"/><state id="x"/>
           <state id="Open"><transition cond="{condition}"><log expr="'a' .. #x"/></transition></state></scxml>"#
    );
    let chart = load(text, Format::Scxml).map_err(|problems| problems.concat())?;
    Ok(chart.expressions()[0].source.text.clone())
}

#[test]
fn another_data_model_runs_as_far_as_its_expressions_have_one_meaning() {
    for (model, written, meant) in [
        ("jexl", "x > 1 && !In('Open') || x % 2 == 0", "x > 1 && !In('Open') || x % 2 == 0"),
        ("groovy", "_event.data.n + 1 != x / 2.0", "_event.data.n + 1 != x / 2.0"),
        ("lua", "_event.data==1", "_event.data === 1"),
        ("lua", "x == nil", "x == null"),
        ("lua", "x / 2 < -1", "x / 2 < -1"),
        ("Lua", "x", "(x ?? false) !== false"),
        ("xpath", "In('Open')", "In('Open')"),
    ] {
        assert_eq!(guard(model, written).as_deref(), Ok(meant));
    }
    for (model, written, cause) in [
        ("jexl", "x / 2 > 1", "`x / 2` may mean"),
        ("jexl", "x eq 1", "is not ECMAScript"),
        ("jexl", "empty(x)", "`empty(x)` may mean"),
        ("lua", "x % 2 == 1", "`x % 2` may mean"),
        ("lua", "x[1] > 0", "`x[1]` may mean"),
        ("lua", "x + '1' > 0", "`x + '1'` may mean"),
        ("lua", "x ~= 1", "is not ECMAScript"),
        ("xpath", "x > 1", "it may mean"),
    ] {
        let problem = guard(model, written).unwrap_err();
        assert!(problem.starts_with("line 2: ") && problem.contains(cause), "{problem}");
        assert!(problem.ends_with(r#"set datamodel="ecmascript"."#));
    }
}

#[test]
fn a_state_needs_no_quotes_unless_a_variable_has_its_name() {
    assert_eq!(guard("null", "In(Open) && !In ( a-1.b )").unwrap(), r#"In("Open") && !In("a-1.b")"#);
    for kept in ["In(x)", "In(Shut)", "logIn(Open)", "x.In(Open)", r#"x == 'It\'s " In(Open)'"#] {
        assert_eq!(guard("ecmascript", kept).unwrap(), kept);
    }
}

#[test]
fn a_delay_is_read_however_it_is_spelt_if_it_has_a_unit() {
    let chart =
        |delay: &str| format!(r#"<scxml><state id="a"><onentry><send event="e" {delay}/></onentry></state></scxml>"#);
    for delay in [r#"delay="'90s'""#, r#"delayexpr="90s""#, r#"delay="1.5 min""#, r#"delay="90 Seconds""#] {
        assert_eq!(read(chart(delay), Format::Scxml), read(chart(r#"delay="90s""#), Format::Scxml));
    }
    for delay in [r#"delay="3""#, r#"delayexpr="3""#, r#"delayexpr="'3'""#] {
        assert_first_problem(chart(delay), Format::Scxml, r#"line 1: the delay "3" has no unit"#);
    }
}

#[test]
fn late_variables_never_share_a_flag() {
    let text = r#"<scxml binding="late"><state id="a"><datamodel>
        <data id="a_b" expr="1"/><data id="a$b" expr="2"/><data id="c" expr="3"/><data id="_unbound_c"/>
        </datamodel></state></scxml>"#;
    let keys: Vec<_> = file::read(text.as_bytes(), Format::Scxml).0.data.into_iter().map(|data| data.key).collect();
    assert_eq!(keys, ["_unbound_a_b", "a_b", "_unbound_a_b_2", "a$b", "_unbound_c_4", "c", "_unbound_c"]);
}

#[test]
fn the_actions_of_the_charts_own_initial_run() {
    let text = r##"<scxml><initial><transition target="a"><send target="#_parent" event="hello"/></transition></initial>
        <state id="a"/></scxml>"##;
    let (machine, mut host) = (Machine::new(load(text, Format::Scxml).unwrap()), Journal::default());
    machine.start(&mut host);
    assert_eq!(host.take(), "starting hello +a >a");
}
