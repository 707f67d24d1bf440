use super::*;

const TEST_SEEDS: std::ops::Range<u64> = 0..200;

#[test]
fn the_test_set_is_as_the_manual_says_and_has_not_changed() {
    let mut listing = String::new();
    for task in Task::ALL {
        let scenarios: Vec<_> = TEST_SEEDS.map(|seed| Scenario::draw(task, Split::Test, seed)).collect();
        assert_eq!(scenarios.iter().filter(|one| one.opening == 0.0).count(), 66);
        for one @ Scenario { model, load, opening, goal, .. } in &scenarios {
            let (joint, camera) = (&model.joints[one.joint], one.viewpoint.camera(&one.viewpoint.start()).isometry);
            let least = if task == Task::Opening { 60_f64.to_radians() } else { 0.6 * joint.limits[1] };
            assert!(goal - opening > least - 1e-9 && *goal < joint.limits[1], "{}", model.name);
            assert!(Split::of(&model.name) == Split::Test && (model.mass() - load.mass_kg).abs() < 1e-9);
            let [x, y, height] =
                [one.pose.isometry.translation.x, one.pose.isometry.translation.y, camera.translation.z];
            let figures = [model.mass(), load.table_friction, joint.friction, *opening, *goal, x, y, height];
            listing += &format!("{} {figures:.3?}\n", model.name);
        }
    }
    assert_eq!(&akb_files::digest(listing)[..16], "b1c29872bcc771b6");
}

#[test]
fn training_draws_from_the_papers_number_of_objects() {
    for (task, count) in Task::ALL.into_iter().zip([68, 32]) {
        let names = (0..2 * count).map(|seed| Scenario::draw(task, Split::Train, seed).model.name);
        let names: std::collections::BTreeSet<_> = names.collect();
        assert!(names.len() as u64 == count && names.iter().all(|name| Split::of(name) == Split::Train));
    }
}

#[test]
fn only_the_joint_at_its_goal_on_a_base_that_stayed_is_a_success() {
    let scenario = Scenario::draw(Task::Pulling, Split::Train, 0);
    let judge = |off: f64, base_shift_m| {
        let opening = scenario.goal + off * scenario.model.joints[scenario.joint].limits[1];
        scenario.is_success(&Truth { opening, base_shift_m, held: false })
    };
    assert_eq!(
        [judge(-0.09, 0.029), judge(-0.11, 0.0), judge(0.11, 0.0), judge(0.0, 0.031)],
        [true, false, false, false]
    );
}
