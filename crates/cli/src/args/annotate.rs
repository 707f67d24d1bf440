//! The command that `akb_annotate` runs.

use std::path::PathBuf;

use clap::Args;

use super::OutputArgs;

#[derive(Debug, Args)]
pub struct AnnotateArgs {
    /// A mesh (OBJ, STL, PLY, DAE) or cloud (PLY, PCD) of the whole object, one for each part with the base first, or a URDF
    #[arg(value_name = "SCAN", required = true)]
    pub scans: Vec<PathBuf>,
    /// The knowledge base to add to. Work in progress is kept in it too
    #[arg(long, value_name = "DIR", default_value = "objects")]
    pub out: PathBuf,
    /// A frame folder that shows the object, or a folder of them: to fit joints to, and to label
    #[arg(long, value_name = "DIR")]
    pub frames: Option<PathBuf>,
    /// On 127.0.0.1 [default: a free one]
    #[arg(long)]
    pub port: Option<u16>,
    /// Pose weights for "Suggest", in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    pub pose: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}
