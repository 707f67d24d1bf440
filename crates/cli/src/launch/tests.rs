use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::substitution::Scope;
use super::*;

/// Plans `main.yaml` among the given files.
fn plan_files(files: &[(&str, &str)], arguments: &[(&str, &str)]) -> Result<Vec<NodeCommand>, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs_err::write(folder.path().join(name), text).unwrap();
    }
    let arguments: Vec<_> = arguments.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    plan(&folder.path().join("main.yaml"), &arguments).map_err(|error| format!("{error:#}"))
}

fn refusal(text: &str, arguments: &[(&str, &str)]) -> String {
    plan_files(&[("main.yaml", text)], arguments).unwrap_err()
}

const PLAYER: &str = "
launch:
- arg: {name: path, description: what to play}
- arg: {name: fps, default: '30', choice: [{value: '15'}, {value: '30'}]}
- arg: {name: play, default: 'true'}
- set_env: {name: COLOUR, value: $(env AKB_NEVER_SET blue)}
- node:
    if: $(var play)
    pkg: akbnet
    exec: camera
    name: player
    namespace: lab
    args: --open $(var path)
    remap: [{from: a, to: /b}]
    param:
    - {name: path, value: $(var path), type: str}
    - {name: fps, value: $(var fps)}
    - {name: box, value: [1, 2]}
";

#[test]
fn a_node_becomes_a_ros_command_line() {
    let nodes = plan_files(&[("main.yaml", PLAYER)], &[("path", "a.mcap"), ("fps", "15")]).unwrap();
    let expected = r#"--open a.mcap --ros-args -r __node:=player -r __ns:=/lab -r a:=/b -p path:="a.mcap" -p fps:=15"#;
    assert_eq!(nodes[0].arguments.join(" "), format!("{expected} -p box:=[1,2]"));
    assert_eq!(nodes[0].environment["COLOUR"], "blue");
    assert!(nodes[0].program.ends_with("lib/akbnet/camera"));
}

#[test]
fn a_users_value_stays_text() {
    let path = r#"my "bag": $(var fps) #1"#;
    let arguments = &plan_files(&[("main.yaml", PLAYER)], &[("path", path)]).unwrap()[0].arguments;
    assert_eq!(arguments[1], path);
    assert!(arguments.contains(&r#"path:="my \"bag\": $(var fps) #1""#.to_string()), "{arguments:?}");
}

#[test]
fn a_false_condition_leaves_the_node_out() {
    assert!(plan_files(&[("main.yaml", PLAYER)], &[("path", "a"), ("play", "False")]).unwrap().is_empty());
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let saved = format!("\u{feff}{}", PLAYER.replace('\n', "\r\n"));
    assert_eq!(plan_files(&[("main.yaml", &saved)], &[("path", "a")]).unwrap()[0].name, "player");
}

#[test]
fn an_include_offers_the_arguments_that_its_parent_leaves_open() {
    let parent = "launch: [include: {file: player.yaml, arg: [{name: path, value: fixed}]}]";
    let files = [("main.yaml", parent), ("player.yaml", PLAYER)];
    let arguments = &plan_files(&files, &[("fps", "15")]).unwrap()[0].arguments;
    assert!(arguments.contains(&"fixed".into()) && arguments.contains(&"fps:=15".into()), "{arguments:?}");
    assert!(plan_files(&files, &[("path", "mine")]).unwrap_err().contains("no launch argument 'path'"));
}

#[test]
fn mistakes_in_the_arguments_are_named() {
    assert!(refusal(PLAYER, &[]).contains("path:= is required: what to play"));
    assert!(refusal(PLAYER, &[("pth", "a")]).contains("'pth': choose from path, fps, play"));
    assert!(refusal(PLAYER, &[("path", "a"), ("fps", "7")]).contains("fps:=7 is not 15 or 30"));
    assert!(refusal(PLAYER, &[("path", "a"), ("play", "maybe")]).contains("'maybe', not true or false"));
}

#[test]
fn mistakes_in_the_file_are_named() {
    for (text, cause) in [
        ("launch: [node: {pkg: akbnet, exec: camera, colour: red}]", "unknown field `colour`"),
        ("launch: [timer: {}]", "unknown variant `timer`"),
        ("launch: [node: {pkg: akbnet, exec: toaster}]", "no program toaster"),
        ("launch: [node: {pkg: toasters, exec: a}]", "toasters is not installed"),
        ("launch: [node: {pkg: akbnet, exec: camera, param: [from: absent.yaml]}]", "absent.yaml"),
        ("launch: [let: {name: a, value: $(var b)}]", "$(var b) has no value"),
        ("launch: [let: {name: a, value: $(var b}]", "never closed"),
        ("launch: [let: {name: a, value: $(eval 1)}]", "ros2 launch"),
        ("launch: [include: {file: main.yaml}]", "include itself"),
    ] {
        let error = refusal(text, &[]);
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn substitutions_have_limits() {
    let scope = Scope { variables: [("big".into(), "x".repeat(100_000))].into(), ..Scope::default() };
    assert!(scope.expand(&"$(".repeat(10_000)).unwrap_err().to_string().contains("nested"));
    assert!(scope.expand("$(var big)$(var big)").unwrap_err().to_string().contains("grows beyond"));
}

fn shell(name: &str, script: &str) -> NodeCommand {
    let arguments = vec!["-c".into(), script.into()];
    NodeCommand { name: name.into(), program: "sh".into(), arguments, environment: BTreeMap::new(), respawn: false }
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain");
        std::thread::sleep(graph::POLL_PERIOD);
    }
}

#[test]
fn a_node_that_ignores_ctrl_c_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let pid_file = folder.path().join("pid");
    let script = format!("trap '' INT; echo $$ >'{}'; exec sleep 600", pid_file.display());
    let graph = Graph::start(vec![shell("deaf", &script)]).unwrap();
    wait_until(|| fs_err::read_to_string(&pid_file).is_ok_and(|pid| pid.ends_with('\n')));
    let process = PathBuf::from("/proc").join(fs_err::read_to_string(&pid_file).unwrap().trim());
    assert!(process.exists());
    drop(graph);
    assert!(!process.exists());
}

#[test]
fn a_node_is_respawned_unless_it_dies_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let marker = folder.path().join("ran").display().to_string();
    let script = format!("[ -e '{marker}' ] && exit 4; touch '{marker}'; sleep 2.1; exit 3");
    let mut graph = Graph::start(vec![NodeCommand { respawn: true, ..shell("flaky", &script) }]).unwrap();
    let mut outcome = Ok(true);
    wait_until(|| {
        outcome = graph.is_running();
        outcome.is_err()
    });
    assert_eq!(outcome.unwrap_err().to_string(), "the node flaky died (exit status: 4)");
}

#[test]
fn two_private_domains_differ() {
    let (first, second) = (PrivateDomain::claim().unwrap(), PrivateDomain::claim().unwrap());
    assert_ne!(first.environment()[0], second.environment()[0]);
}

#[test]
fn a_quoted_default_may_be_empty_or_hold_spaces() {
    let scope = super::substitution::Scope::default();
    assert_eq!(scope.expand("<$(env AKB_UNSET '')$(env AKB_UNSET 'a (b)')>").unwrap(), "<a (b)>");
}
