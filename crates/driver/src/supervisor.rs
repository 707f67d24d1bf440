//! The thread between the requests and the robot: it runs the safety filter on each new state.

use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant, SystemTime};

use akb_arm::{ArmState, ArmStatus, Order, Request, SafetyFilter, StopCause};

use crate::hand::Hand;
use crate::link::Link;
use crate::{DriverConfig, DriverError, Event, state};

const REPORT_PERIOD_S: f64 = 0.02;
const RETRY_PERIOD: Duration = Duration::from_secs(1);
/// After this long the process ends regardless, and the robot stops by itself.
const TIME_TO_HAND_BACK: Duration = Duration::from_secs(3);

pub enum Message {
    Request(Request),
    Recover(Box<dyn FnOnce(Result<(), DriverError>) + Send>),
}

pub struct Supervisor {
    config: DriverConfig,
    link: Link,
    hand: Hand,
    filter: SafetyFilter,
    state: ArmState,
    /// From the robot's clock to ours, which starts at the Unix time so that no earlier run's commands look fresh.
    clock_offset_s: f64,
    next_report_s: f64,
    was_following: bool,
    report: Box<dyn FnMut(Event) + Send>,
}

impl Supervisor {
    pub fn connect(config: DriverConfig, report: Box<dyn FnMut(Event) + Send>) -> Result<Self, DriverError> {
        let (link, hand) = (Link::connect(&config)?, Hand::connect(&config.robot_ip)?);
        let state = state::arm_state(&link.state, &hand.fingers(0.0), 0.0);
        let (filter, clock_offset_s) = (SafetyFilter::new(config.limits.clone(), &state), clock_offset_s(&link));
        Ok(Self { config, link, hand, filter, state, clock_offset_s, next_report_s: 0.0, was_following: false, report })
    }

    pub fn protocol(&self) -> u16 {
        self.link.protocol()
    }

    /// Until nobody can send any more.
    pub fn run(mut self, messages: &Receiver<Message>) {
        let mut closed_at = None;
        while !closed_at.is_some_and(|time: Instant| self.link.is_idle() || time.elapsed() > TIME_TO_HAND_BACK) {
            if let Err(error) = self.refresh() {
                self.halt(&error);
                if error.ends_the_link() {
                    match self.reconnect(messages) {
                        Some(connected) => self = connected,
                        None => return,
                    }
                }
                continue;
            }
            loop {
                match messages.try_recv() {
                    Ok(Message::Request(request)) => self.consider(request),
                    Ok(Message::Recover(answer)) => answer(self.recover()),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => {
                        closed_at.get_or_insert_with(Instant::now);
                        self.filter.stop(StopCause::Other("its node is shutting down".into()), &self.state);
                        break;
                    }
                }
            }
            if let Err(error) = self.drive() {
                self.halt(&error);
            }
            self.report_state();
        }
    }

    fn refresh(&mut self) -> Result<(), DriverError> {
        self.link.refresh()?;
        let time_s = self.link.state.time.as_secs_f64() + self.clock_offset_s;
        self.state = state::arm_state(&self.link.state, &self.hand.fingers(time_s), time_s);
        Ok(())
    }

    fn consider(&mut self, mut request: Request) {
        if let Request::Move { order, .. } = &mut request {
            // The last motion has yet to come to rest. A commander keeps asking until it is followed.
            if !self.filter.is_following() && !self.link.is_idle() {
                return;
            }
            let dry_run = self.config.dry_run.then(|| "this is a dry run".into());
            if let Some(cause) = dry_run.or_else(|| state::fault(&self.link.state)) {
                *order = Order::Impossible(cause);
            }
        }
        if let Err(ignored) = self.filter.accept(&request, &self.state)
            && ignored.is_a_mistake()
        {
            (self.report)(Event::Problem(format!("a command was ignored: {ignored}")));
        }
    }

    fn drive(&mut self) -> Result<(), DriverError> {
        let mut target = self.filter.target(&self.state);
        if self.filter.is_following() && self.link.is_idle() {
            self.link.start(&target, &self.config)?;
            self.refresh()?;
            self.filter.begin(&self.state);
            target = self.filter.target(&self.state);
        }
        if self.filter.is_following() {
            self.link.follow(&target);
            self.hand.ask(&target.command);
        } else {
            self.link.finish_at(&target);
            self.hand.forget();
        }
        Ok(())
    }

    fn halt(&mut self, error: &DriverError) {
        // The state after the error tells the robot's mode.
        let is_fresh = !error.ends_the_link() && self.refresh().is_ok();
        let fault = state::fault(&self.link.state).filter(|_| is_fresh);
        let cause = fault.map_or_else(|| error.to_string(), |fault| format!("{error}; {fault}"));
        self.filter.stop(StopCause::Other(cause.clone()), &self.state);
        self.link.finish_at(&self.filter.target(&self.state));
        self.hand.forget();
        (self.report)(Event::Problem(cause));
    }

    fn recover(&self) -> Result<(), DriverError> {
        match (self.config.dry_run, self.link.is_idle()) {
            (true, _) => Err(DriverError::Setting("this is a dry run".into())),
            (_, false) => Err(DriverError::Setting("the arm is moving".into())),
            _ => self.link.recover(),
        }
    }

    /// Whatever is asked meanwhile is dropped. `None` if the driver has been.
    fn reconnect(mut self, messages: &Receiver<Message>) -> Option<Self> {
        // The robot takes one connection at a time.
        drop(self.link);
        self.link = loop {
            let next_try = Instant::now() + RETRY_PERIOD;
            while let Some(wait) = next_try.checked_duration_since(Instant::now()) {
                if let Err(RecvTimeoutError::Disconnected) = messages.recv_timeout(wait) {
                    return None;
                }
            }
            match Link::connect(&self.config) {
                Ok(link) => break link,
                Err(error) => (self.report)(Event::Problem(error.to_string())),
            }
        };
        (self.clock_offset_s, self.next_report_s) = (clock_offset_s(&self.link), 0.0);
        Some(self)
    }

    fn report_state(&mut self) {
        let is_following = self.filter.is_following();
        // A start or a stop is told at once.
        if std::mem::replace(&mut self.was_following, is_following) != is_following {
            self.next_report_s = self.state.time_s;
        }
        if self.state.time_s < self.next_report_s {
            return;
        }
        self.next_report_s = (self.next_report_s + REPORT_PERIOD_S).max(self.state.time_s + REPORT_PERIOD_S / 2.0);
        let status = ArmStatus {
            robot_fault: state::fault(&self.link.state).unwrap_or_default(),
            hand_fault: self.hand.fingers(self.state.time_s).fault,
            dry_run: self.config.dry_run,
            ..self.filter.status()
        };
        (self.report)(Event::State(Box::new((self.state, status))));
    }
}

fn clock_offset_s(link: &Link) -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() - link.state.time.as_secs_f64()
}
