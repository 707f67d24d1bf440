//! A RealSense, or a recording in its own `.bag` format, through librealsense.

use std::collections::{BTreeSet, HashSet};
use std::ffi::CString;
use std::path::Path;
use std::time::Duration;

use akb_cli::doctor::Finding;
use akb_node::Node;
use akb_vision::{DepthImage, Frame, Intrinsics, RawImage, decode_color};
use anyhow::{Context as _, Result, bail, ensure};
use realsense_rust::config::Config;
use realsense_rust::context::Context;
use realsense_rust::device::Device;
use realsense_rust::frame::{ColorFrame, CompositeFrame, DepthFrame, FrameEx, ImageFrame};
use realsense_rust::kind::{Rs2CameraInfo, Rs2Format, Rs2Option, Rs2StreamKind};
use realsense_rust::pipeline::{ActivePipeline, InactivePipeline};
use realsense_rust::processing_blocks::align::Align;

use crate::live::{self, Source, publish_all};
use crate::{Output, Settings};

/// With no frame for this long, a camera is lost and a recording has ended.
const SILENCE: Duration = Duration::from_secs(3);

pub async fn stream(node: &Node, settings: &Settings, output: &mut Output) -> Result<()> {
    live::stream(|| Stream::from_camera(node, settings), output).await
}

/// For `akb doctor`.
pub fn examine() -> Result<Vec<Finding>> {
    let finding = |device| {
        let usb = info(device, Rs2CameraInfo::UsbTypeDescriptor);
        Finding::new(
            "camera",
            !usb.starts_with('2'),
            describe(device),
            "USB 2 is too slow: use a USB 3 port and cable, without a hub",
        )
    };
    let remedy = "plug it in and install librealsense's udev rules, unless it is on another machine";
    Ok(match &Context::new()?.query_devices(HashSet::new())[..] {
        [] => vec![Finding::new("camera", false, "no RealSense is connected", remedy)],
        devices => devices.iter().map(finding).collect(),
    })
}

pub async fn play(path: &Path, repeat: bool, output: &mut Output) -> Result<()> {
    let cannot_play =
        || format!("librealsense cannot play {}, which may be cut short or from another device", path.display());
    let mut config = Config::new();
    config.enable_device_from_file(path, repeat).with_context(cannot_play)?;
    let (frames, end) =
        publish_all(Stream::start(&Context::new()?, config).with_context(cannot_play)?, output, true).await;
    if frames == 0 || repeat { Err(end).with_context(cannot_play) } else { Ok(()) }
}

struct Stream {
    pipeline: ActivePipeline,
    /// Moves the depth into the colour camera's view, if there is colour.
    align: Option<Align>,
    /// Metres to one count of the depth image.
    depth_unit: f32,
}

impl Stream {
    fn from_camera(node: &Node, settings: &Settings) -> Result<Self> {
        let Settings { serial, width, height, fps, .. } = settings;
        let context = Context::new()?;
        let devices = context.query_devices(HashSet::new());
        let serials: Vec<_> = devices.iter().map(|device| info(device, Rs2CameraInfo::SerialNumber)).collect();
        let chosen = choose(&serials, serial)?;

        let (device, mode) = (&devices[chosen], [*width, *height, *fps].map(usize::from));
        let mut config = Config::new();
        config.enable_device_from_serial(&CString::new(serials[chosen].as_str())?)?;
        let streams = [(Rs2StreamKind::Depth, Rs2Format::Z16), (Rs2StreamKind::Color, Rs2Format::Rgb8)];
        let [depth_modes, color_modes] = streams.map(|(kind, format)| modes(device, kind, format));
        check_mode(mode, &depth_modes.intersection(&color_modes).copied().collect(), &describe(device))?;
        for (kind, format) in streams {
            config.enable_stream(kind, None, mode[0], mode[1], format, mode[2])?;
        }
        node.describe("camera", format_args!("{}, {}", describe(device), mode_name(mode)));
        Self::start(&context, config).with_context(|| {
            format!("{} does not start {}: is another program using it?", describe(device), mode_name(mode))
        })
    }

    fn start(context: &Context, config: Config) -> Result<Self> {
        let pipeline = InactivePipeline::try_from(context)?.start(Some(config))?;
        let profile = pipeline.profile();
        let has = |kind| profile.streams().iter().any(|stream| stream.kind() == kind);
        ensure!(has(Rs2StreamKind::Depth), "it has no depth stream");
        let align = has(Rs2StreamKind::Color).then(|| Align::new(Rs2StreamKind::Color, 1)).transpose()?;
        let depth_unit = profile.device().sensors().iter().find_map(|sensor| sensor.get_option(Rs2Option::DepthUnits));
        Ok(Self { pipeline, align, depth_unit: depth_unit.context("it does not tell its depth unit")? })
    }

    /// With its time on the device's clock, in milliseconds.
    fn frame(&mut self, mut frames: CompositeFrame) -> Result<(f64, Frame)> {
        if let Some(align) = &mut self.align {
            // Without colour, the alignment would pass the depth on as it is.
            ensure!(!frames.frames_of_type::<ColorFrame>().is_empty(), "the camera sent depth without colour");
            align.queue(frames)?;
            frames = align.wait(SILENCE)?;
        }
        let depth = frames.frames_of_type::<DepthFrame>().pop().context("the camera sent colour without depth")?;
        // Depth alone is enough, so colour in another format costs only the colour.
        let color = frames.frames_of_type::<ColorFrame>().pop().and_then(|color| decode_color(raw(&color)).ok());
        let lens = depth.stream_profile().intrinsics()?;
        let intrinsics = Intrinsics {
            width: lens.width() as u32,
            height: lens.height() as u32,
            fx: lens.fx().into(),
            fy: lens.fy().into(),
            cx: lens.ppx().into(),
            cy: lens.ppy().into(),
        };
        Ok((
            depth.timestamp(),
            Frame::live(DepthImage::decode_with_unit(raw(&depth), self.depth_unit)?, intrinsics, color)?,
        ))
    }
}

impl Source for Stream {
    fn next(&mut self) -> Result<Result<(f64, Frame)>> {
        let frames = self.pipeline.wait(Some(SILENCE))?;
        Ok(self.frame(frames))
    }
}

/// Width, height and frames a second.
type Mode = [usize; 3];

fn modes(device: &Device, kind: Rs2StreamKind, format: Rs2Format) -> BTreeSet<Mode> {
    let profiles = device.sensors().into_iter().flat_map(|sensor| sensor.stream_profiles());
    let ours = profiles.filter(|profile| profile.kind() == kind && profile.format() == format);
    ours.filter_map(|profile| {
        profile.intrinsics().ok().map(|lens| [lens.width(), lens.height(), profile.framerate() as usize])
    })
    .collect()
}

/// Another mode is never taken in its place. A device that lists none is left to refuse by itself.
fn check_mode(wanted: Mode, offered: &BTreeSet<Mode>, device: &str) -> Result<()> {
    let names: Vec<_> = offered.iter().copied().map(mode_name).collect();
    ensure!(
        offered.is_empty() || offered.contains(&wanted),
        "{device} cannot stream {}, only {}",
        mode_name(wanted),
        names.join(", ")
    );
    Ok(())
}

fn mode_name([width, height, fps]: Mode) -> String {
    format!("{width}x{height} at {fps} fps")
}

fn describe(device: &Device) -> String {
    let [name, serial, usb] = [Rs2CameraInfo::Name, Rs2CameraInfo::SerialNumber, Rs2CameraInfo::UsbTypeDescriptor]
        .map(|what| info(device, what));
    format!("the {name} {serial} on USB {usb}")
}

fn raw<K>(image: &ImageFrame<K>) -> RawImage<'_> {
    let encoding = match image.stream_profile().format() {
        Rs2Format::Z16 => "16UC1",
        Rs2Format::Rgb8 => "rgb8",
        Rs2Format::Bgr8 => "bgr8",
        Rs2Format::Rgba8 => "rgba8",
        Rs2Format::Bgra8 => "bgra8",
        _ => "a format that only librealsense has",
    };
    // SAFETY: librealsense keeps this many bytes at this address until the frame is dropped.
    let data =
        unsafe { std::slice::from_raw_parts(std::ptr::from_ref(image.get_data()).cast(), image.get_data_size()) };
    let (width, height, step) = (image.width() as u32, image.height() as u32, image.stride() as u32);
    RawImage { encoding, width, height, step, big_endian: false, data }
}

fn info(device: &Device, what: Rs2CameraInfo) -> String {
    device.info(what).map_or("unknown".into(), |text| text.to_string_lossy().into_owned())
}

/// Among several cameras none is taken by chance, because a calibration belongs to one of them.
fn choose(serials: &[String], wanted: &str) -> Result<usize> {
    // realsense-ros's convention, for the serial numbers that `ros2 launch` would pass on as numbers.
    let wanted = wanted.trim_start_matches('_');
    let connected = serials.join(", ");
    match (serials, wanted) {
        ([_], "") => Ok(0),
        ([], "") => bail!("no RealSense is connected, or librealsense's udev rules are not installed"),
        (_, "") => bail!("choose one of the RealSense cameras [{connected}] with serial:="),
        _ => (serials.iter().position(|serial| serial == wanted))
            .with_context(|| format!("there is no RealSense with the serial number {wanted} among [{connected}]")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unsupported_profile() {
        let (on_usb_2, device) = ([[640, 480, 15], [1280, 720, 6]].into(), "the D435 on USB 2.1");
        assert!(check_mode([640, 480, 15], &on_usb_2, device).is_ok());
        let message = check_mode([1280, 720, 10], &on_usb_2, device).unwrap_err().to_string();
        assert!(message.contains("USB 2.1 cannot stream 1280x720 at 10 fps, only 640x480 at 15 fps"), "{message}");
    }

    #[test]
    fn a_camera_is_taken_only_if_it_is_alone_or_named() {
        let two = ["0123".to_owned(), "4567".to_owned()];
        assert_eq!((choose(&two[..1], "").unwrap(), choose(&two, "_4567").unwrap()), (0, 1));
        assert!(choose(&two, "").unwrap_err().to_string().contains("[0123, 4567] with serial:="));
        assert!(choose(&two, "123").unwrap_err().to_string().contains("serial number 123"));
    }
}
