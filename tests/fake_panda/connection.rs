//! The sockets of the arm or the hand: requests over TCP, and states over UDP. It has one client at a time.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};

use franka::wire::HeaderLayout;

pub struct Connection {
    listener: TcpListener,
    layout: HeaderLayout,
    client: Option<TcpStream>,
    unread: Vec<u8>,
    /// There is one once the client has been welcomed.
    pub udp: Option<UdpSocket>,
}

pub struct Request {
    pub command: u32,
    id: u32,
    pub payload: Vec<u8>,
}

/// Two neighbouring ports, and the address of the first.
pub fn listen_on(host: Ipv4Addr) -> io::Result<(String, [TcpListener; 2])> {
    loop {
        let first = TcpListener::bind((host, 0))?;
        let address = first.local_addr()?;
        if let Ok(second) = TcpListener::bind((host, address.port().wrapping_add(1))) {
            [&first, &second].into_iter().try_for_each(|listener| listener.set_nonblocking(true))?;
            return Ok((address.to_string(), [first, second]));
        }
    }
}

impl Connection {
    pub fn new(listener: TcpListener, layout: HeaderLayout) -> Self {
        Self { listener, layout, client: None, unread: Vec::new(), udp: None }
    }

    /// Never waits.
    pub fn next_request(&mut self) -> Option<Request> {
        if self.client.is_none() {
            let (client, _) = self.listener.accept().ok()?;
            client.set_nonblocking(true).and_then(|()| client.set_nodelay(true)).ok()?;
            self.client = Some(client);
        }
        if !self
            .client
            .as_ref()?
            .read_to_end(&mut self.unread)
            .is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
        {
            (self.client, self.udp) = (None, None);
            self.unread.clear();
        }
        let (command, id, size) = self.layout.decode_header(&self.unread)?;
        let payload = self.unread.get(self.layout.header_len()..size as usize)?.to_vec();
        self.unread.drain(..size as usize);
        Some(Request { command, id, payload })
    }

    pub fn is_closed(&self) -> bool {
        self.client.as_ref().is_none_or(|client| matches!(client.peek(&mut [0]), Ok(0)))
    }

    pub fn answer(&self, request: &Request, payload: &[u8]) {
        let message = [&self.layout.encode_header(request.command, request.id, payload.len()), payload].concat();
        _ = self.client.as_ref().map(|mut client| client.write_all(&message));
    }

    /// From now on states go to the port that a request to connect names, after its version.
    pub fn welcome(&mut self, request: &Request) {
        let port = u16::from_le_bytes([request.payload[2], request.payload[3]]);
        let open = |client: &TcpStream| {
            let socket = UdpSocket::bind((client.local_addr()?.ip(), 0))?;
            socket.connect((client.peer_addr()?.ip(), port)).map(|()| socket)
        };
        self.udp = self.client.as_ref().and_then(|client| open(client).ok());
    }

    pub fn send_state(&self, state: &[u8]) {
        _ = self.udp.as_ref().map(|udp| udp.send(state));
    }
}
