//! Finding the address that an invite on the local network should name.

use std::net::IpAddr;

/// How the names of container bridges and tunnels begin.
const VIRTUAL: &str = "docker br- virbr veth tun utun wg vEthernet";

/// This machine's address on its local network. Container bridges and tunnels come last.
pub fn address() -> Option<IpAddr> {
    let is_virtual = |name: &str| VIRTUAL.split(' ').any(|prefix| name.starts_with(prefix));
    let interfaces = if_addrs::get_if_addrs().ok()?.into_iter();
    let usable = interfaces.filter(|i| i.ip().is_ipv4() && !i.is_loopback() && !i.is_link_local());
    let best = usable.min_by_key(|i| (!i.is_oper_up(), is_virtual(&i.name)))?;
    Some(best.ip())
}
