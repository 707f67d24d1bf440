//! The force experiment, in the simulator and on the fake Panda.

use serde_json::json;

use crate::harness::{json_of, number, refusal_of};
use crate::lab::Lab;
use crate::twin::in_folder;

#[test]
fn the_simulated_lift_carries_the_weight_and_slips_as_coulomb_says() {
    let folder = tempfile::tempdir().unwrap();
    let figures = json_of(&mut in_folder(folder.path(), "eval grip --count 4 --seed 7 --plot grip.png"));
    assert!(number(&figures["weight_error"]) < 0.02 && number(&figures["slip_error"]) < 0.1, "{figures}");
    assert!(folder.path().join("grip.png").is_file());
    assert!(refusal_of(&mut in_folder(folder.path(), "eval grip --real .")).contains("no force.csv"));
}

#[test]
fn a_light_carton_is_lifted_and_weighed_through_a_larger_bias() {
    let lab = Lab::calibrated(&["carton:=0.08"]);
    lab.cause(json!({"arm": {"force_bias": [1.0, -2.0, 3.0]}}));
    lab.cause(json!({"arm": {"force_ripple": 0.1}}));
    let _robot = lab.launch_robot(&[]);
    let lift = &json_of(&mut lab.akb(&["manipulate", "--task", "lift", "--json"]))["lift"];
    let is_near = |key: &str, wanted: f64| (number(&lift[key]) - wanted).abs() < 0.04;
    assert!(is_near("weight_n", 0.08 * 9.81) && is_near("bias_n", -3.0) && is_near("noise_floor_n", 0.14), "{lift}");
    // For a rigid object, the fake's `success` says that it stands where it stood.
    assert!(lab.now()["held"] == false && lab.now()["success"] == true && lab.now()["arm"]["reflexes"] == json!([]));
    assert!(lab.folder.path().join("trials/trial-001/lift.png").is_file());

    let compared = json_of(&mut in_folder(lab.folder.path(), "eval grip --real trials/trial-001 --mass 0.08"));
    let weighed = &compared["simulated"][2];
    assert!(weighed["physics"] == "true" && number(&weighed["weight_difference_n"]).abs() < 0.04, "{compared}");
    // Half the weight. The fake's joints have friction, so its fingers carry part of the load from the contact on.
    assert!(number(&weighed["distance_n"]) < 0.39, "{compared}");
    let refusal = refusal_of(&mut lab.akb(&["manipulate", "--task", "lift", "--to", "30deg"]));
    assert!(refusal.contains("INVALID_GOAL"), "{refusal}");
}
