//! `akb manipulate`.

use akb_cli::args::tools::ManipulateArgs;
use akb_cli::output::report;
use anyhow::{Context, Result, ensure};
use r2r::akbnet_msgs::action::Manipulate::Goal;
use serde_json::json;

use crate::commander::Commander;

pub fn run(args: &ManipulateArgs) -> Result<()> {
    let result = akb_node::run_to_end("manipulate", async |node, mut interrupt| {
        let commander = interrupt.or(Commander::connect(&node)).await.context("interrupted")??;
        let goal = Goal { policy: args.policy.clone().unwrap_or_default(), ..Goal::default() };
        commander.pursue(goal, &mut interrupt, |_| ()).await
    })?;
    report(&json!({ "success": result.code == 0, "code": result.code_name, "change": result.change }), &args.output)?;
    ensure!(result.code == 0, result.message);
    Ok(())
}
