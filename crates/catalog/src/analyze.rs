use std::collections::BTreeMap;
use std::time::Instant;

use akb_cli::args::objects::AnalyzeArgs;
use akb_cli::output::report;
use akb_files::{as_text, write_table};
use akb_knowledge::analysis::{
    BINS, Histogram, LEAST_TO_MAP, distance_histogram, embed, iss_keypoints, surface_points,
};
use akb_knowledge::{Found, file_stem};
use akb_report::Curve;
use anyhow::Result;
use serde_json::json;

use crate::batch::Batch;

struct Shape {
    name: String,
    category: String,
    keypoints: usize,
    histogram: Histogram,
    iss_s: f64,
}

pub fn run(args: &AnalyzeArgs) -> Result<()> {
    let batch = Batch::run("analysing", &crate::list::find_in_base(&args.folder)?, |found| describe(found, args));
    let shapes = &batch.done;
    let map = embed(&shapes.iter().map(|shape| shape.histogram).collect::<Vec<_>>(), args.seed);

    let header = ["name", "category", "keypoints", "tsne_x", "tsne_y"]
        .map(String::from)
        .into_iter()
        .chain((0..BINS).map(|bin| format!("bin_{bin}")));
    let rows = shapes.iter().enumerate().map(|(index, shape)| {
        let place = map.as_ref().map(|map| map[index].map(|along| along.to_string())).unwrap_or_default();
        let names = [as_text(&shape.name), as_text(&shape.category), shape.keypoints.to_string()];
        names.into_iter().chain(place).chain(shape.histogram.map(|share| share.to_string())).collect()
    });
    let table = args.out.join("shapes.csv");
    write_table(&table, std::iter::once(header.collect::<Vec<_>>()).chain(rows))?;

    let plot = map.as_ref().map(|_| args.out.join("tsne.png"));
    if let (Some(map), Some(plot)) = (&map, &plot) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        shapes
            .iter()
            .zip(map)
            .for_each(|(shape, &[x, y])| groups.entry(&shape.category).or_default().push((x.into(), y.into())));
        let groups: Vec<_> = groups.into_iter().map(|(name, points)| Curve { name: name.clone(), points }).collect();
        akb_report::plot_groups(
            plot,
            &format!("Shapes of {} objects (t-SNE of ISS distance histograms)", shapes.len()),
            &groups,
        )?;
    } else {
        eprintln!("akb: there is no t-SNE plot, which needs {LEAST_TO_MAP} objects");
    }
    let mean = |value: fn(&Shape) -> f64| shapes.iter().map(value).sum::<f64>() / shapes.len() as f64;
    let (keypoints, iss_ms) = (mean(|shape| shape.keypoints as f64), mean(|shape| 1e3 * shape.iss_s));
    let figures = json!({ "objects": shapes.len(), "mean_keypoints": keypoints, "iss_ms": iss_ms, "table": table, "plot": plot, "failed": batch.failed });
    report(&figures, &args.output)?;
    batch.verdict()
}

fn describe(found: &Found, args: &AnalyzeArgs) -> Result<Shape> {
    let model = found.read()?.model;
    let (points, start) = (surface_points(&model, args.points as usize, args.seed), Instant::now());
    let (indices, iss_s) = (iss_keypoints(&points), start.elapsed().as_secs_f64());
    if args.keypoints {
        let rows = points.iter().enumerate().map(|(index, at)| {
            [
                at.x.to_string(),
                at.y.to_string(),
                at.z.to_string(),
                u8::from(indices.binary_search(&index).is_ok()).to_string(),
            ]
        });
        let path = args.out.join(format!("keypoints/{}/{}.csv", file_stem(&model.category), file_stem(&model.name)));
        write_table(&path, std::iter::once(["x", "y", "z", "is_keypoint"].map(String::from)).chain(rows))?;
    }
    let histogram = distance_histogram(&indices.iter().map(|&index| points[index]).collect::<Vec<_>>());
    Ok(Shape { name: model.name, category: model.category, keypoints: indices.len(), histogram, iss_s })
}
