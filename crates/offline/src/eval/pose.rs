use akb_cli::args::offline::EvalPoseArgs;
use akb_cli::output::{print, report, table};
use akb_experiments::pose::{Outcomes, PoseReport, Scores};
use akb_experiments::scenes::{Scene, Stage, Subject, read_labelled_frames, read_own_objects};
use akb_objects::Family;
use akb_perception::PoseEstimator;
use anyhow::{Error, Result, ensure};

use super::{SCENES, save_picture, scenes, split};
use crate::models;

const WORST_CASES: usize = 24;
const PICTURE: [u32; 2] = [384, 320];

pub fn run(args: &EvalPoseArgs) -> Result<()> {
    let estimator = models::pose(args.common.models.pose.as_deref(), models::device(args.common.models.device)?)?;
    let is_unseen = |name: &String| !estimator.trained_on().contains(name);
    let mut frames = args.frames.as_deref().map(read_labelled_frames).transpose()?;
    frames
        .iter_mut()
        .for_each(|frames| frames.retain(|frame| frame.objects.iter().all(|truth| is_unseen(&truth.name))));
    let mut own = args.objects.as_deref().map(read_own_objects).transpose()?;
    own.iter_mut().for_each(|own| own.retain(|model| is_unseen(&model.name)));
    let families = Family::chosen(&args.family).map_err(Error::msg)?;
    let subjects: Vec<_> = match &own {
        Some(own) => own.iter().map(Subject::Own).collect(),
        None => families.into_iter().map(Subject::Of).collect(),
    };
    let count = frames.as_ref().map_or(scenes(&args.common, SCENES), |frames| frames.len() as u64);
    ensure!(
        count > 0 && !subjects.is_empty(),
        "the network was trained on all of these, so none is left to measure it on"
    );

    let split = split(args.common.training_objects);
    let scene = |index: u64, with_color| match &frames {
        Some(frames) => Some(frames[index as usize].clone()),
        None => {
            let (stage, mut random) =
                Stage::draw(subjects[index as usize % subjects.len()], split, args.common.seed, index);
            stage.uncropped().shoot(with_color, &mut random)
        }
    };
    let mut outcomes = Outcomes::default();
    for index in akb_report::progress_bar(count, "scenes").wrap_iter(0..count) {
        scene(index, false).iter().for_each(|scene| outcomes.add(&estimator, scene, index));
    }
    let worst = outcomes
        .worst(WORST_CASES)
        .into_iter()
        .filter_map(|(index, text)| Some((text, picture(&estimator, &scene(index, true)?))));
    save_picture(args.sheet.as_deref(), "worst_poses.png", |path| akb_report::write_sheet(path, worst.collect(), 6))?;
    if args.common.output.json {
        report(&outcomes.report(), &args.common.output)
    } else {
        print(&tables(&outcomes.report()))
    }
}

fn picture(estimator: &PoseEstimator, scene: &Scene) -> image::RgbImage {
    let estimates: Vec<_> =
        (1..).zip(estimator.estimate(&scene.clouds(None)).into_iter().map(|one| one.estimate)).collect();
    akb_report::overlay_at(&scene.frame, &estimates, PICTURE)
}

fn tables(report: &PoseReport) -> String {
    let percent = |share: f64| format!("{:.1} %", 100.0 * share);
    let or_dash = |value: f64, unit: &str| if value.is_nan() { "-".into() } else { format!("{value:.1}{unit}") };
    let errors = |errors: &akb_experiments::pose::Errors| {
        let location = errors.location_m.unwrap_or(f64::NAN);
        [
            (errors.rotation_deg, "°"),
            (1e3 * errors.translation_m, " mm"),
            (100.0 * errors.iou, " %"),
            (errors.axis_deg, "°"),
            (1e3 * location, " mm"),
        ]
        .map(|(value, unit)| or_dash(value, unit))
    };
    let row = |name: &str, scores: &Scores| {
        let missed = scores.missed.map(|share| format!("{:.0}", 100.0 * share)).join(" + ") + " %";
        let [rotation, translation, iou, axis, location] = errors(&scores.mean);
        let [left_out, found, confident, wrong] =
            [scores.left_out, scores.type_accuracy, scores.confident, scores.confident_but_wrong].map(percent);
        [
            name.into(),
            scores.joints.to_string(),
            left_out,
            found,
            missed,
            rotation,
            translation,
            iou,
            axis,
            location,
            confident,
            wrong,
        ]
    };
    let families = report.by_family.iter().map(|(name, scores)| row(name, scores));
    let header = [
        "",
        "Joints",
        "Left out",
        "Type",
        "Missed",
        "Rotation",
        "Translation",
        "IoU",
        "Axis",
        "Location",
        "Confident",
        "Wrongly",
    ];
    let rows = table(header, families.chain([row("all", &report.all), row("closed", &report.closed_objects)]));
    let [median, confident] = [&report.median, &report.of_the_confident].map(|some| errors(some).join(", "));
    let [iou, false_joints] = [report.all.iou_with_misses, report.false_joints].map(percent);
    format!(
        "{rows}\n\nMissed: no cloud + taken as rigid + beside other joints\nMedians: {median}\nMeans of the confident: {confident}\nIoU with misses as zero: {iou}\nClutter with a confident joint: {false_joints}"
    )
}
