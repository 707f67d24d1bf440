/// Why a goal was refused or given up. Each has its own code in the `Manipulate` action.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("the goal is invalid: {0}")]
    InvalidGoal(String),
    #[error("no object with a hinge or a slide is in view")]
    NoObject,
    #[error("the estimate is not confident: {0}")]
    NotConfident(String),
    #[error("several objects could be meant, so leave only one in view: {0}")]
    Ambiguous(String),
    #[error("there is nothing to pinch: {0}")]
    NoGrasp(String),
    #[error("the part, or the end of its travel, is out of the arm's reach")]
    OutOfReach,
    #[error("the arm would come too near the object or the table on its way")]
    PathBlocked,
    #[error("the arm stopped: {0}")]
    ArmStopped(String),
    #[error("the arm did not follow its path: is something in its way?")]
    ArmStuck,
    #[error("the policy did not get hold of the part in time")]
    GraspFailed,
    #[error("the part did not move all the way in time")]
    PartStuck,
}

impl Failure {
    /// The name of its code in the action.
    pub fn name(&self) -> &'static str {
        match self {
            Self::InvalidGoal(_) => "INVALID_GOAL",
            Self::NoObject => "NO_OBJECT",
            Self::NotConfident(_) => "NOT_CONFIDENT",
            Self::Ambiguous(_) => "AMBIGUOUS",
            Self::NoGrasp(_) => "NO_GRASP",
            Self::OutOfReach => "OUT_OF_REACH",
            Self::PathBlocked => "PATH_BLOCKED",
            Self::ArmStopped(_) => "ARM_STOPPED",
            Self::ArmStuck => "ARM_STUCK",
            Self::GraspFailed => "GRASP_FAILED",
            Self::PartStuck => "PART_STUCK",
        }
    }
}
