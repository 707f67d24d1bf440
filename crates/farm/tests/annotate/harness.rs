//! A running `akb annotate`, with a browser or a bare client before it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

fn from_entry_script(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect("these tests run through ./akb test").into()
}

pub fn akb(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(from_entry_script("AKB_PREFIX").join("bin/akb"));
    command.args(arguments.split(' ')).arg("--json").current_dir(folder).env("XDG_CACHE_HOME", folder.join("cache"));
    command
}

/// The standard output of a command that must succeed.
pub fn json_of(command: &mut Command) -> Value {
    let output = command.stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap_or_default()
}

/// Dropping it kills it, without warning.
pub struct Server {
    pub process: Child,
    /// With the port.
    pub host: String,
}

impl Server {
    pub fn start(folder: &Path, arguments: &str) -> Self {
        let mut process = akb(folder, &format!("annotate {arguments}")).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().expect("it has not started").unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].take();
        Self { process, host: url.as_str().unwrap().split('/').nth(2).unwrap().into() }
    }

    /// Runs a scenario of `page/tests`, and gives what it returned.
    pub fn browse(&self, scenario: &str, mut given: Value) -> Value {
        given["url"] = format!("http://{}/", self.host).into();
        let script = format!("{}/page/tests/{scenario}.ts", env!("CARGO_MANIFEST_DIR"));
        json_of(Command::new(from_entry_script("AKB_NODE")).arg(script).arg(given.to_string()))
    }

    /// The status and the body.
    pub fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let rest = format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", body.len());
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n{rest}\r\n\r\n{body}").as_bytes()).unwrap();
        // A server that has not read all of a request ends with a reset.
        _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8_lossy(&answer);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// As the page would.
    pub fn call(&self, line: &str, body: &str) -> Result<Value, String> {
        match self.request(line, &format!("host: {0}\r\norigin: http://{0}", self.host), body) {
            (200, body) => Ok(serde_json::from_str(&body).unwrap_or_default()),
            (_, complaint) => Err(complaint),
        }
    }

    pub fn state(&self) -> Value {
        self.call("GET /api/state", "").unwrap()
    }

    pub fn command(&self, command: Value) -> Result<Value, String> {
        self.call(&format!("POST /api/commands/{}", self.state()["revision"]), &command.to_string())
    }

    pub fn edit(&self, edit: Value) -> Result<Value, String> {
        self.command(json!({ "do": "edit", "edit": edit }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}
