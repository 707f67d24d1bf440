use akb_perception::Reconstruction;
use akb_vision::{Frame, Intrinsics};
use image::RgbImage;

/// A point counts to a part if it is this near to that part's box, in metres.
const NEAR: f64 = 0.004;

/// A colour image that is registered to the depth.
#[derive(Clone, Copy)]
pub struct Photo<'a> {
    pub image: &'a RgbImage,
    pub lens: &'a Intrinsics,
}

impl<'a> Photo<'a> {
    pub fn of(frame: &'a Frame) -> Option<Self> {
        Some(Self { image: frame.color()?, lens: frame.intrinsics() })
    }
}

/// The median colour of each part's points. A part that the photo does not show has its colour of the overlays.
pub fn of_parts(reconstruction: &Reconstruction, photo: Option<Photo>) -> Vec<[u8; 3]> {
    let boxes: Vec<_> = reconstruction.estimate.parts.iter().map(|part| part.solid()).collect();
    let mut seen = vec![Vec::new(); boxes.len()];
    for point in reconstruction.points.iter().map(|point| point.cast()) {
        // A drawer lies within its case's box, so the last part that holds a point is taken.
        let part = boxes.iter().rposition(|solid| solid.distance(&point) < NEAR);
        let color = photo.and_then(|Photo { image, lens }| {
            let pixel = lens.project(&point).filter(|pixel| pixel.coords.min() >= 0.0)?;
            image.get_pixel_checked(pixel.x.round() as u32, pixel.y.round() as u32)
        });
        part.zip(color).into_iter().for_each(|(part, color)| seen[part].push(color.0));
    }
    let median = |(index, mut colors): (usize, Vec<[u8; 3]>)| match colors.len() {
        0 => akb_report::part_color(index),
        count => {
            [0, 1, 2].map(|channel| colors.select_nth_unstable_by_key(count / 2, |color| color[channel]).1[channel])
        }
    };
    seen.into_iter().enumerate().map(median).collect()
}
