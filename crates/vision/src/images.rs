use image::RgbImage;

use crate::FrameError;

pub const MAX_IMAGE_SIDE: u32 = 8192;

/// An image as ROS and cameras deliver it.
#[derive(Clone, Copy, Debug)]
pub struct RawImage<'a> {
    pub encoding: &'a str,
    pub width: u32,
    pub height: u32,
    /// Bytes from one row to the next.
    pub step: u32,
    pub big_endian: bool,
    pub data: &'a [u8],
}

impl RawImage<'_> {
    /// Converts each pixel of `N` bytes, skipping the rows' padding.
    fn pixels<const N: usize, T>(&self, convert: impl Fn([u8; N]) -> T) -> Result<Vec<T>, FrameError> {
        let (width, height) = (self.width, self.height);
        if width == 0 || height == 0 {
            return Err(FrameError::EmptyImage { width, height });
        }
        if width.max(height) > MAX_IMAGE_SIDE {
            return Err(FrameError::TooLarge { width, height });
        }
        let (step, row) = (self.step as usize, width as usize * N);
        if step < row {
            return Err(FrameError::ShortStep { step, row });
        }
        let needed = step * (height as usize - 1) + row;
        let data = self.data.get(..needed).ok_or(FrameError::Truncated { found: self.data.len(), needed })?;
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for line in data.chunks(step) {
            pixels.extend(line[..row].as_chunks().0.iter().map(|&bytes| convert(bytes)));
        }
        Ok(pixels)
    }
}

/// Distances along the optical axis, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct DepthImage {
    width: u32,
    height: u32,
    meters: Vec<f32>,
}

impl DepthImage {
    /// Values that are not finite and positive become 0, which means no reading.
    ///
    /// # Panics
    /// If there is not one value for each pixel.
    pub fn new(width: u32, height: u32, mut meters: Vec<f32>) -> Self {
        assert_eq!(meters.len(), width as usize * height as usize);
        for depth in &mut meters {
            *depth = if *depth > 0.0 && *depth < f32::INFINITY { *depth } else { 0.0 };
        }
        Self { width, height, meters }
    }

    /// Integers are millimetres and floats are metres, as everywhere in ROS.
    pub fn decode(raw: RawImage) -> Result<Self, FrameError> {
        Self::decode_with_unit(raw, 0.001)
    }

    /// For a device whose integers count in steps of `unit` metres.
    pub fn decode_with_unit(raw: RawImage, unit: f32) -> Result<Self, FrameError> {
        let meters = match (raw.encoding, raw.big_endian) {
            ("16UC1" | "mono16", false) => raw.pixels(|bytes| f32::from(u16::from_le_bytes(bytes)) * unit),
            ("16UC1" | "mono16", true) => raw.pixels(|bytes| f32::from(u16::from_be_bytes(bytes)) * unit),
            ("32FC1", false) => raw.pixels(f32::from_le_bytes),
            ("32FC1", true) => raw.pixels(f32::from_be_bytes),
            (other, _) => {
                Err(FrameError::Encoding { role: "depth", found: other.into(), supported: "16UC1, mono16, 32FC1" })
            }
        }?;
        Ok(Self::new(raw.width, raw.height, meters))
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn meters(&self) -> &[f32] {
        &self.meters
    }

    /// What does not fit in 16 bits becomes no reading.
    pub fn millimeters(&self) -> Vec<u16> {
        self.meters.iter().map(|depth| u16::try_from((depth * 1000.0 + 0.5) as u32).unwrap_or(0)).collect()
    }
}

pub fn decode_color(raw: RawImage) -> Result<RgbImage, FrameError> {
    let pixels = match raw.encoding {
        "rgb8" => raw.pixels(|rgb: [u8; 3]| rgb),
        "bgr8" => raw.pixels(|[b, g, r]| [r, g, b]),
        "rgba8" => raw.pixels(|[r, g, b, _]| [r, g, b]),
        "bgra8" => raw.pixels(|[b, g, r, _]| [r, g, b]),
        "mono8" => raw.pixels(|[gray]| [gray; 3]),
        other => Err(FrameError::Encoding {
            role: "colour",
            found: other.into(),
            supported: "rgb8, bgr8, rgba8, bgra8, mono8",
        }),
    }?;
    Ok(RgbImage::from_raw(raw.width, raw.height, pixels.into_flattened()).expect("there are three bytes a pixel"))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;

    fn row<'a>(encoding: &'a str, width: u32, data: &'a [u8]) -> RawImage<'a> {
        RawImage { encoding, width, height: 1, step: data.len() as u32, big_endian: false, data }
    }

    fn millimeters(raw: RawImage) -> Vec<u16> {
        DepthImage::decode(raw).unwrap().millimeters()
    }

    #[test]
    fn depth_encoding() {
        assert_eq!(millimeters(row("16UC1", 1, &1500u16.to_le_bytes())), [1500]);
        assert_eq!(millimeters(row("mono16", 1, &1500u16.to_le_bytes())), [1500]);
        assert_eq!(millimeters(row("32FC1", 1, &1.5f32.to_le_bytes())), [1500]);
        assert!(DepthImage::decode(row("rgb8", 1, &[0; 3])).unwrap_err().to_string().contains("\"rgb8\""));
    }

    #[test]
    fn row_padding() {
        let data = [1, 0, 2, 0, 3, 0, 0xFF, 0xFF, 4, 0, 5, 0, 6, 0, 0xFF, 0xFF];
        assert_eq!(millimeters(RawImage { height: 2, step: 8, ..row("16UC1", 3, &data) }), [1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn big_endian_depth() {
        assert_eq!(millimeters(RawImage { big_endian: true, ..row("16UC1", 1, &[0x03, 0xE8]) }), [1000]);
    }

    #[test]
    fn depth_scale() {
        let read =
            |unit| DepthImage::decode_with_unit(row("16UC1", 1, &4000u16.to_le_bytes()), unit).unwrap().millimeters();
        assert_eq!((read(0.00025), read(0.0001)), (vec![1000], vec![400]));
    }

    #[test]
    fn invalid_depth() {
        let depth = DepthImage::new(5, 1, vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.5]);
        assert_eq!(depth.meters(), [0.0, 0.0, 0.0, 0.0, 0.5]);
    }

    #[test]
    fn bgr_becomes_rgb() {
        assert_eq!(decode_color(row("bgr8", 1, &[1, 2, 3])).unwrap().into_raw(), [3, 2, 1]);
    }

    #[test]
    fn any_header_gives_an_error_or_an_image_of_its_size() {
        let (mut random, data, mut accepted) = (akb_geometry::seeded(0, 0), [7; 64], 0);
        for _ in 0..5000 {
            let [width, height, step] =
                [(); 3].map(|()| *[0, 1, 2, 3, 8, 12, 9000, u32::MAX].choose(&mut random).unwrap());
            let raw = RawImage { height, step, ..row("16UC1", width, &data[..random.random_range(0..64)]) };
            if let Ok(depth) = DepthImage::decode(raw) {
                assert_eq!(depth.meters().len() as u32, width * height);
                accepted += 1;
            }
        }
        assert!(accepted > 50);
    }
}
