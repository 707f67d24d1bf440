//! The server's CPU time for each step, on scans of growing size. See docs/annotation.md.

#[path = "../tests/annotate/harness.rs"]
mod harness;
#[path = "../tests/annotate/scans.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod scans;

use akb_geometry::Mesh;
use nalgebra::{Isometry3, Vector3};
use serde_json::json;

use self::harness::Server;

/// A field of one of the process's files in /proc.
fn fact(server: &Server, file: &str, pick: impl Fn(&str) -> Option<f64>) -> f64 {
    pick(&fs_err::read_to_string(format!("/proc/{}/{file}", server.process.id())).unwrap()).unwrap()
}

fn main() {
    for cell in [0.00102, 0.00051, 0.00036] {
        let (folder, whole) = (tempfile::tempdir().unwrap(), scans::welded_box(cell));
        let holed = Mesh::from_corners(whole.corners().filter(|[at, ..]| at.z > 0.001 || at.coords.norm() > 0.015));
        scans::write_stl(&folder.path().join("box.stl"), &holed);
        println!("{} triangles", holed.triangles.len());
        let (server, mut before) = (Server::start(folder.path(), "box.stl"), 0.0);
        let mut lap = |name: &str, outcome: Result<serde_json::Value, String>| {
            outcome.unwrap();
            let ticks =
                fact(&server, "stat", |text| text.split(' ').skip(13).take(2).map(|n| n.parse::<f64>().ok()).sum());
            println!("  {name:<12} {:5.2} s", (ticks - std::mem::replace(&mut before, ticks)) / 100.0);
        };
        lap("open", Ok(server.state()));
        lap("align", server.edit(json!({ "edit": "fit" })));
        lap("fill holes", server.edit(json!({ "edit": "fill_holes", "part": 0 })));
        lap("suggest", server.edit(json!({ "edit": "suggest" })));
        lap("undo", server.command(json!({ "do": "undo" })));
        // In the scan's own frame, along the hinge.
        let view = serde_json::from_value::<Isometry3<f64>>(server.state()["work"]["frame"].take()).unwrap().inverse()
            * Isometry3::new(scans::HINGE.coords, Vector3::x() * std::f64::consts::FRAC_PI_2);
        let outline = [[-0.03, -0.04], [0.03, 0.04], [0.0, 0.2], [-0.15, 0.1]];
        lap("cut", server.edit(json!({ "edit": "cut", "part": 0, "view": view, "outline": outline, "close": true })));
        lap("joint", server.edit(json!({ "edit": "joint_kind", "part": 1, "kind": "revolute" })));
        lap("edges", server.call("GET /api/edges", ""));
        lap("collisions", server.call("GET /api/sweep/1", ""));
        lap("physics", server.edit(json!({ "edit": "weigh", "part": 1, "weight": { "material": "wood" } })));
        lap("export", server.command(json!({ "do": "export", "replace": false })));
        let peak = fact(&server, "status", |text| text.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok());
        println!("  memory       {:.0} MB", peak / 1e3);
        println!("  {}", server.browse("responsiveness", json!({})));
    }
}
