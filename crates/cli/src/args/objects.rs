//! The commands that `akb_objects` runs.

use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};

use super::OutputArgs;

#[derive(Debug, Subcommand)]
pub enum ObjectsCommand {
    /// Make objects of sixteen families, as URDF
    Generate(GenerateArgs),
    /// Convert AKB-48, PartNet-Mobility or any URDFs, one or thousands
    Import(ImportArgs),
    /// Load a URDF as training would, and tell what is wrong with it
    Check(CheckArgs),
    /// Work out mass, inertia and friction from weights or materials, and save them in the URDF
    Physics(PhysicsArgs),
    /// List the objects in a folder, and draw a contact sheet
    List(ListArgs),
    /// Map the variety of shapes: ISS keypoints, histograms of their distances, and t-SNE
    Analyze(AnalyzeArgs),
}

#[derive(Debug, Args)]
pub struct Destination {
    /// The knowledge base to add to
    #[arg(long, value_name = "DIR", default_value = "objects")]
    pub out: PathBuf,
    /// Overwrite objects that are there already, with all that was changed in them
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct GenerateArgs {
    /// Such as box,laptop [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub family: Vec<String>,
    /// Of each family
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u64).range(1..=100_000))]
    pub count: u64,
    /// Each seed gives other objects
    #[arg(long, default_value_t = 0)]
    pub seed: u32,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Debug, Args)]
pub struct ImportArgs {
    /// A URDF, or a folder with any number of them below it
    pub folder: PathBuf,
    /// [default: the data set's own, or "unsorted"]
    #[arg(long)]
    pub category: Option<String>,
    /// Metres for each unit of length, such as 0.001 for millimetres
    #[arg(long, value_parser = positive)]
    pub scale: Option<f64>,
    /// Scale each object to this longest side [default for PartNet-Mobility: by its category]
    #[arg(long, value_name = "METRES", value_parser = positive, conflicts_with = "scale")]
    pub size: Option<f64>,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    /// Or the folder that holds it
    pub urdf: PathBuf,
    /// Where the picture of its range goes [default: in ~/.cache/akbnet/pictures]
    #[arg(long, value_name = "PNG")]
    pub picture: Option<PathBuf>,
    /// Also put it on a simulated table, and move it through its ranges
    #[arg(long)]
    pub simulate: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct PhysicsArgs {
    /// Or the folder that holds it
    pub urdf: PathBuf,
    /// A weighed link. Without LINK=, the weight of the whole object
    #[arg(long, value_name = "[LINK=]KG")]
    pub mass: Vec<String>,
    /// Such as wood, plastic or steel. Without LINK=, of every link
    #[arg(long, value_name = "[LINK=]NAME")]
    pub material: Vec<String>,
    /// [default: the same file]
    #[arg(long, value_name = "URDF")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct ListArgs {
    #[arg(default_value = "objects")]
    pub folder: PathBuf,
    #[arg(long, value_name = "PNG", default_value = "contact_sheet.png")]
    pub sheet: PathBuf,
    /// The most pictures on the sheet. Each category gets its share
    #[arg(long, default_value_t = 160, value_parser = value_parser!(u16).range(1..=5000))]
    pub pictures: u16,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Debug, Args)]
pub struct AnalyzeArgs {
    #[arg(default_value = "objects")]
    pub folder: PathBuf,
    /// For shapes.csv and tsne.png
    #[arg(long, value_name = "DIR", default_value = "analysis")]
    pub out: PathBuf,
    /// Sampled on each object
    #[arg(long, default_value_t = 8000, value_parser = value_parser!(u32).range(100..=1_000_000))]
    pub points: u32,
    /// Also save each object's points as CSV, with its keypoints marked
    #[arg(long)]
    pub keypoints: bool,
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub output: OutputArgs,
}

pub fn positive(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (1e-6..=1e6).contains(number));
    number.ok_or_else(|| format!("{text:?} is not a number from 0.000001 to 1000000"))
}
