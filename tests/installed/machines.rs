//! The graph spread over a workstation, a real-time machine and a viewer, on a network that fails.

use akb_arm::home;
use serde_json::json;

use crate::harness::{json_of, number, wait_until};
use crate::host::Host;
use crate::lab::{Lab, result_of};

/// Those of RTPS, for every domain that a test may get.
const DDS_PORTS: &str = "7400-32900";

/// They are 10.48.0.1 to 3 on a switch. The fake Panda is on the workstation, because it is the camera too, and has a
/// cable of its own to the arm's machine, which DDS cannot use.
fn wire(switch: &Host, [workstation, arm, viewer]: [&Host; 3]) {
    switch.shell("ip link add name switch up type bridge");
    for (host, number) in [workstation, arm, viewer].into_iter().zip(1..) {
        switch.shell(&format!(
            "ip link add name port{number} up master switch type veth peer name lab netns {}",
            host.id()
        ));
        host.shell(&format!("ip address add 10.48.0.{number}/24 dev lab; ip link set lab up"));
        // As they come in, so that each fragment of a large message can be lost.
        host.shell(
            "nft 'table netdev loss { chain lab { type filter hook ingress device lab priority 0; \
             ip protocol udp numgen random mod 100 < 2 counter drop; }; }'",
        );
    }
    workstation.shell(&format!("ip link add name robot type veth peer name robot netns {}", arm.id()));
    for (host, number) in [workstation, arm].into_iter().zip(1..) {
        host.shell(&format!(
            "ip address add 10.49.0.{number}/24 dev robot; ip link set robot up
             echo 33000 60999 >/proc/sys/net/ipv4/ip_local_port_range
             nft 'table inet cable {{ chain robot {{ type filter hook input priority 0; \
             iifname robot udp dport {DDS_PORTS} drop; }}; }}'"
        ));
    }
}

#[test]
fn goals_succeed_over_a_lossy_network_and_the_arm_holds_while_its_link_is_cut() {
    let switch = Host::first();
    let [workstation, arm, viewer] = [(); 3].map(|()| switch.another());
    wire(&switch, [&workstation, &arm, &viewer]);
    let lab = Lab::on(Some(workstation), &["address:=10.49.0.1"]).with_calibration();

    let _workstation = lab.run(&mut lab.akb(&["launch", "workstation", "camera:=false", "reliable:=true"]));
    let mut command = crate::harness::akb();
    command.args(["launch", "arm", "realtime:=false", "peers:=10.48.0.1", &format!("robot_ip:={}", lab.address())]);
    let _arm = lab.run(arm.enter(&mut command));
    let mut command = std::process::Command::new("env");
    command
        .args(["ROS_STATIC_PEERS=10.48.0.1;10.48.0.2", "python3"])
        .arg(crate::harness::checkout().join("tests/clients/viewer.py"));
    let seen = lab.run(viewer.enter(&mut command));
    seen.wait_for_log("/akb/markers");
    seen.wait_for_log("/robot_description");

    let start_over = || {
        json_of(&mut lab.akb(&["arm", "home"]));
        lab.wait_for("the arm to rest", |now| now["arm"]["mode"] == "Idle");
        lab.cause(json!({ "guide": home() }));
        lab.wait_for("the scene to be set", |now| number(&now["change"]).abs() < 1e-3);
    };
    let succeed = || {
        let result = lab.goal();
        assert!(result["success"] == true && lab.now()["success"] == true, "{result}");
    };
    succeed();
    wait_until("all that RViz shows", || seen.log().contains("everything has come"));
    assert!(!arm.shell("nft list table netdev loss").contains("packets 0 "));

    start_over();
    let goal = lab.start_goal();
    let cut = lab.wait_for_mid_pull();
    switch.shell("ip link set port2 nomaster");
    let travel_m = lab.distance_to_rest(&cut);
    println!("at rest {:.1} mm after the cut", travel_m * 1e3);
    assert!(travel_m < 0.03 && lab.now()["held"] == true && lab.now()["arm"]["reflexes"] == json!([]));
    assert_eq!(result_of(goal)["code"], "NO_ARM");

    let held = lab.now();
    switch.shell("ip link set port2 master switch");
    lab.let_pass(2.0);
    assert_eq!(lab.now()["arm"]["starts"], held["arm"]["starts"]);
    start_over();
    succeed();
}
