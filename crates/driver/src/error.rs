use franka::FrankaError;

#[derive(Debug, thiserror::Error)]
pub enum DriverError {
    #[error("{0}")]
    Setting(String),
    #[error(
        "cannot reach {address} ({cause}): check the cable and the address, activate FCI in Desk, and end any other \
         program that talks to the robot"
    )]
    Unreachable { address: String, cause: FrankaError },
    #[error("no state comes from the robot: check the cable, and that no firewall drops its UDP packets")]
    NoState,
    #[error(
        "the robot speaks protocol {0}, and only 5 (a Panda with system 4.2.1 or later) and 10 (an FR3) are supported"
    )]
    Protocol(u16),
    #[error("{0} Boot a PREEMPT_RT kernel and allow this user real-time priority, or launch with realtime:=false")]
    Realtime(String),
    #[error("the end effector that is set in Desk is {0:.0} mm longer than the stock hand, and could hit the table")]
    LongTool(f64),
    #[error("{}", .0.to_string().replace('\n', ", "))]
    Robot(FrankaError),
}

impl DriverError {
    pub(crate) fn connecting(address: &str, cause: FrankaError) -> Self {
        match Self::from(cause) {
            Self::Robot(cause) => Self::Unreachable { address: address.into(), cause },
            other => other,
        }
    }

    pub(crate) fn ends_the_link(&self) -> bool {
        matches!(self, Self::NoState | Self::Robot(FrankaError::Network(_) | FrankaError::Protocol(_)))
    }
}

impl From<FrankaError> for DriverError {
    fn from(cause: FrankaError) -> Self {
        match cause {
            FrankaError::IncompatibleVersion { server_version, .. } => Self::Protocol(server_version),
            FrankaError::Realtime(cause) => Self::Realtime(cause),
            FrankaError::Network(cause) if cause.contains("UDP receive") => Self::NoState,
            cause => Self::Robot(cause),
        }
    }
}
