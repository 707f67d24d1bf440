//! Stand-ins for machines: network namespaces that reach nothing but each other, each with its own shared memory.

use std::ffi::CString;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The namespaces last as long as this process, which ends with its standard input.
pub struct Host(Child);

impl Host {
    /// Its user namespace lets anyone set up the network.
    pub fn first() -> Self {
        Self::of(Command::new("unshare").args(["--user", "--map-root-user"]))
    }

    pub fn another(&self) -> Self {
        Self::of(self.enter(&mut Command::new("unshare")))
    }

    fn of(unshare: &mut Command) -> Self {
        let script = "mount -t tmpfs shm /dev/shm && ip link set lo up && echo ready && exec cat";
        unshare.args(["--net", "--mount", "sh", "-c", script]);
        let mut keeper = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        assert!(BufReader::new(keeper.stdout.as_mut().unwrap()).lines().next().is_some(), "no namespace was made");
        Self(keeper)
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Makes the command run here.
    pub fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let spaces = ["user", "net", "mnt"].map(|kind| File::open(format!("/proc/{}/ns/{kind}", self.id())).unwrap());
        // Entering a mount namespace changes the working directory.
        let folder =
            CString::new(command.get_current_dir().unwrap_or("/".as_ref()).as_os_str().as_encoded_bytes()).unwrap();
        // SAFETY: between fork and exec the closure only makes system calls, on what it owns.
        unsafe {
            command.pre_exec(move || {
                let is_in = spaces.iter().all(|space| libc::setns(space.as_raw_fd(), 0) == 0);
                (is_in && libc::chdir(folder.as_ptr()) == 0).then_some(()).ok_or_else(std::io::Error::last_os_error)
            })
        }
    }

    /// Gives what the script printed.
    pub fn shell(&self, script: &str) -> String {
        let output = self.enter(Command::new("sh").args(["-ec", script])).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}
