//! The objects that episodes are about, and the grasps that training starts from.

use std::cell::OnceCell;

use akb_arm::Workspace;
use akb_geometry::seeded;
use akb_manipulation::{Grasp, Plan};
use akb_objects::{Model, Part, Split};
use akb_sim::{Scenario, Task};
use anyhow::{Context, Result, ensure};

use super::State;
use super::trial::Trial;

/// One case in so many closes the part, and one in so many has a user's object.
const CLOSING_EVERY: u64 = 7;
const OWN_EVERY: u64 = 3;
/// For a case whose goal is refused, up to this many others are tried.
const SPARES: u64 = 20;

pub enum Subjects {
    Generated(Split),
    /// For each task.
    Own([Vec<Model>; 2]),
}

impl Subjects {
    /// Those of `models` that have a lid, a door or a drawer. The others are named.
    pub fn own(models: Vec<Model>) -> Result<Self> {
        let (mut by_task, mut others) = ([Vec::new(), Vec::new()], Vec::new());
        for mut model in models {
            let Some(Scenario { task, .. }) = Scenario::with_object(&model, 0) else {
                others.push(model.name);
                continue;
            };
            model.parts.iter_mut().for_each(Part::make_convex);
            by_task[task as usize].push(model);
        }
        ensure!(by_task.iter().any(|models| !models.is_empty()), "none of the objects has a lid, a door or a drawer");
        if !others.is_empty() {
            eprintln!("Left out, for want of a lid, a door or a drawer: {}", others.join(", "));
        }
        Ok(Self::Own(by_task))
    }

    pub fn scenario(&self, task: Task, seed: u64) -> Result<Scenario> {
        match self {
            Self::Generated(split) => Ok(Scenario::draw(task, *split, seed)),
            Self::Own(by_task) => {
                let models = &by_task[task as usize];
                let model = (seed as usize).checked_rem(models.len()).map(|index| &models[index]);
                let scenario = model.and_then(|model| Scenario::with_object(model, seed));
                scenario.with_context(|| {
                    format!("none of the objects has {}", ["a lid or a door", "a drawer"][task as usize])
                })
            }
        }
    }
}

/// Planning a grasp takes longer than an episode, so each is planned once and used again with other loads and errors.
pub(super) struct Cases {
    first_seed: u64,
    own: Option<Subjects>,
    planned: Vec<OnceCell<(Scenario, Grasp)>>,
}

impl Cases {
    pub fn new(first_seed: u64, count: usize, own: Option<Subjects>) -> Self {
        Self { first_seed, own, planned: vec![OnceCell::new(); count] }
    }

    /// The tasks take turns, so the count should be even.
    pub fn get(&self, number: u64) -> &(Scenario, Grasp) {
        let (count, index) = (self.planned.len() as u64, number % self.planned.len() as u64);
        let (task, seed) = (Task::ALL[index as usize % 2], self.first_seed + index / 2);
        self.planned[index as usize].get_or_init(|| {
            let own = self
                .own
                .iter()
                .filter(|_| seed.is_multiple_of(OWN_EVERY))
                .flat_map(|own| own.scenario(task, seed / OWN_EVERY));
            let generated = (0..SPARES).map(|spare| Scenario::draw(task, Split::Train, seed + spare * count));
            let scenarios =
                own.chain(generated).map(|one| if seed.is_multiple_of(CLOSING_EVERY) { one.reversed() } else { one });
            { scenarios }.find_map(planned).expect("few goals are refused from true state")
        })
    }
}

/// An episode has only one grasp.
fn planned(scenario: Scenario) -> Option<(Scenario, Grasp)> {
    let scene = Trial::new(&scenario).station.scene;
    let views = State::True.look(&scenario, &scene, &mut seeded(0, 0)).ok()?;
    let plan = Plan::new(&State::True.goal(&scenario), &views, scene.arm_state(), &Workspace::default()).ok()?;
    (plan.reached == plan.opening)
        .then(|| (scenario.reduced_to(&plan.grasp.tool.translation.vector.into()), plan.grasp))
}
