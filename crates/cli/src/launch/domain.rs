//! A ROS domain that nobody else uses, so that a demo or a test can never talk to a real robot's graph.

use std::net::{Ipv4Addr, UdpSocket};
use std::ops::RangeInclusive;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use anyhow::{Context, Result};

/// Above 101, DDS's ports fall among those that Linux hands out to other programs.
const CANDIDATES: RangeInclusive<u16> = 50..=101;

/// Ours until it is dropped.
pub struct PrivateDomain {
    id: u16,
    /// A name that the kernel gives to one process at a time, and takes back however that process ends.
    _claim: UnixDatagram,
}

impl PrivateDomain {
    pub fn claim() -> Result<Self> {
        let users_own = std::env::var("ROS_DOMAIN_ID").ok().and_then(|id| id.parse().ok());
        (CANDIDATES.rev().filter(|&id| Some(id) != users_own))
            .find_map(|id| {
                let name = SocketAddr::from_abstract_name(format!("akbnet-domain-{id}")).ok()?;
                let claim = UnixDatagram::bind_addr(&name).ok()?;
                has_no_participant(id).then_some(Self { id, _claim: claim })
            })
            .with_context(|| format!("no ROS domain in {CANDIDATES:?} is free, or the loopback interface is down"))
    }

    /// The environment that keeps a process in this domain and on this machine.
    pub fn environment(&self) -> [(&'static str, String); 3] {
        let localhost = match std::env::var("ROS_DISTRO").as_deref() {
            Ok("humble") => ("ROS_LOCALHOST_ONLY", "1".into()),
            _ => ("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST".into()),
        };
        [("ROS_DOMAIN_ID", self.id.to_string()), ("ROS_STATIC_PEERS", String::new()), localhost]
    }
}

/// RTPS gives a domain 250 ports: one for multicast discovery, then from the tenth on two for each participant.
fn has_no_participant(domain: u16) -> bool {
    let first = 7400 + 250 * domain;
    (first..first + 80).step_by(2).all(|port| UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
}
