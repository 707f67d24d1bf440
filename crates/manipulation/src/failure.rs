/// Why a goal was refused or given up. Each has its own code in the `Manipulate` action.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("the goal is invalid: {0}")]
    InvalidGoal(String),
    #[error("there is nothing to move: {0}")]
    NoObject(String),
    #[error("the estimate is not confident: {0}")]
    NotConfident(String),
    #[error("several parts could be meant, so name one with --target: {0}")]
    Ambiguous(String),
    #[error("there is nothing to pinch: {0}")]
    NoGrasp(String),
    #[error("the part, or the end of its travel, is out of the arm's reach")]
    OutOfReach,
    #[error("the arm or the part would come too near the table, a keep-out box or something in view")]
    PathBlocked,
    #[error("the arm stopped: {0}")]
    ArmStopped(String),
    #[error("the arm did not follow its path: is something in its way?")]
    ArmStuck,
    #[error("the policy did not get hold of the part, or lost it each time")]
    GraspFailed,
    #[error("the part did not move all the way in time")]
    PartStuck,
    #[error("the fingers did not get hold of the object, or dropped it")]
    NothingHeld,
    #[error("the object did not rise: it is fixed, or heavier than the compliant arm can lift")]
    TooHeavy,
}

impl Failure {
    /// The name of its code in the action.
    pub fn name(&self) -> &'static str {
        match self {
            Self::InvalidGoal(_) => "INVALID_GOAL",
            Self::NoObject(_) => "NO_OBJECT",
            Self::NotConfident(_) => "NOT_CONFIDENT",
            Self::Ambiguous(_) => "AMBIGUOUS",
            Self::NoGrasp(_) => "NO_GRASP",
            Self::OutOfReach => "OUT_OF_REACH",
            Self::PathBlocked => "PATH_BLOCKED",
            Self::ArmStopped(_) => "ARM_STOPPED",
            Self::ArmStuck => "ARM_STUCK",
            Self::GraspFailed | Self::NothingHeld => "GRASP_FAILED",
            Self::PartStuck | Self::TooHeavy => "PART_STUCK",
        }
    }
}
