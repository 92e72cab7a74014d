//! Finding the address that an invite on the local network should name.

use std::net::{IpAddr, Ipv4Addr, UdpSocket};

/// An address that is kept for examples, so that only the default route leads to it.
const ELSEWHERE: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);

/// The address that this machine's traffic leaves by. A network with no router has no way out, so
/// there it is that of any adapter that is up.
pub fn address() -> Option<Ipv4Addr> {
    let address = outgoing().or_else(|| {
        let mut adapters = if_addrs::get_if_addrs().ok()?.into_iter();
        let found = adapters.find(|it| it.ip().is_ipv4() && it.is_oper_up() && !it.is_loopback());
        Some(found?.ip())
    });
    match address? {
        IpAddr::V4(address) => Some(address),
        IpAddr::V6(_) => None,
    }
}

/// Connecting a UDP socket only chooses its route. Nothing is sent.
fn outgoing() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(ELSEWHERE).ok()?;
    Some(socket.local_addr().ok()?.ip()).filter(|address| !address.is_unspecified())
}
