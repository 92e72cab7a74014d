//! A small internet of network namespaces: one public host, and homes behind NAT.

use std::fs;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use crate::support::{Home, Namespace, Running, wait_for};

/// The public host, as the documented configuration has it.
pub const HOST: &str = "198.51.100.1";
const TURN_CONFIG: &str = include_str!("../../../docs/server/turnserver.conf");
pub const SECRET: &str = "REPLACE-WITH-A-SECRET";

pub struct Internet {
    pub core: Namespace,
    pub home: Home,
}

/// A player's network, and the router that hides it.
pub struct House {
    pub inside: Namespace,
    pub router: Namespace,
    /// The router's address on the internet, and the player's behind it.
    pub addresses: [Ipv4Addr; 2],
}

impl Internet {
    /// If `routes` is false, nothing passes from one house to another.
    pub fn new(routes: bool) -> Self {
        let core = Namespace::new();
        core.shell(&format!(
            "ip link add public type veth peer name stub
             ip address add {HOST}/32 dev public
             ip link set public up && ip link set stub up
             echo {} > /proc/sys/net/ipv4/ip_forward",
            u8::from(routes)
        ));
        let home = Home::new();
        Self { core, home }
    }

    /// The house with this number, from 1 to 60.
    pub fn house(&self, number: u8) -> House {
        let (router, inside) = (self.core.within(), self.core.within());
        let [street, public] = [1, 2].map(|host| Ipv4Addr::new(203, 0, 113, 4 * number + host));
        let [door, private] = [1, 2].map(|host| Ipv4Addr::new(192, 168, number, host));
        self.core.shell(&format!(
            "ip link add street{number} type veth peer name wan netns {}
             ip address add {street}/30 dev street{number} && ip link set street{number} up",
            router.id()
        ));
        router.shell(&format!(
            "ip link add lan type veth peer name eth netns {}
             ip address add {public}/30 dev wan && ip link set wan up
             ip address add {door}/24 dev lan && ip link set lan up
             ip route add default via {street}
             echo 1 > /proc/sys/net/ipv4/ip_forward
             nft 'add table ip home
                  add chain ip home nat {{ type nat hook postrouting priority 100; }}
                  add rule ip home nat oifname wan masquerade
                  add chain ip home wall {{ type filter hook input priority 0; }}
                  add rule ip home wall iifname wan drop
                  add chain ip home through {{ type filter hook forward priority 0; }}
                  add rule ip home through iifname wan ct state new drop'",
            inside.id()
        ));
        inside.shell(&format!(
            "ip address add {private}/24 dev eth && ip link set eth up
             ip route add default via {door}"
        ));
        let addresses = [public, private];
        House {
            inside,
            router,
            addresses,
        }
    }

    /// coturn with the documented configuration, once it is listening.
    pub fn coturn(&self) -> Running {
        fs::write(self.home.path("turnserver.conf"), TURN_CONFIG).unwrap();
        let mut command = self.core.program("turnserver");
        command.args(["-c", "turnserver.conf", "--pidfile=pid", "--db=db"]);
        command.args(["--no-stdout-log", "--simple-log", "--log-file=./turn.log"]);
        command.current_dir(self.home.path("."));
        let coturn = Running::start(command);
        let is_listening = || self.core.shell("ss -lun").contains(":3478").then_some(());
        wait_for("coturn", is_listening);
        coturn
    }

    /// `serve` with `flags`, and its address.
    pub fn serve(&self, flags: &str) -> (Running, String) {
        let line = format!("serve --bind {HOST}:0 {flags}");
        let mut server = Running::start(self.core.command(&self.home, &line));
        let url = server.line();
        (server, url)
    }

    /// The flags for a relay whose secret is said to be `secret`.
    pub fn relay_flags(&self, secret: &str) -> String {
        fs::write(self.home.path("secret"), secret).unwrap();
        format!("--turn turn:{HOST} --turn-secret-file secret")
    }
}

/// Every frame that passes a player's network card.
pub struct Capture {
    file: PathBuf,
    _tap: Running,
    _folder: Home,
}

impl House {
    pub fn capture(&self) -> Capture {
        let folder = Home::new();
        let (file, mut tap) = (folder.path("frames"), self.inside.program("socat"));
        tap.args([
            "-u",
            "-b",
            "70000",
            "INTERFACE:eth",
            &format!("CREATE:{}", file.display()),
        ]);
        let tap = Running::start(tap);
        wait_for("the capture", || file.exists().then_some(()));
        Capture {
            file,
            _tap: tap,
            _folder: folder,
        }
    }

    /// The bytes that the player has sent, headers and all.
    pub fn uploaded(&self) -> u64 {
        let links = self.inside.shell("ip -json -statistics link show eth");
        let links: serde_json::Value = serde_json::from_str(&links).unwrap();
        links[0]["stats64"]["tx"]["bytes"].as_u64().unwrap()
    }
}

impl Capture {
    /// Whether either of the house's addresses appears: as bytes, as text, or as STUN masks it.
    pub fn shows(&self, house: &House) -> bool {
        const STUN_MASK: u32 = 0x2112_a442;
        let frames = fs::read(&self.file).unwrap();
        assert!(frames.len() > 10_000, "the capture missed the match");
        let mut spellings = house.addresses.iter().flat_map(|address| {
            let masked = (address.to_bits() ^ STUN_MASK).to_be_bytes();
            [
                address.octets().into(),
                address.to_string().into_bytes(),
                masked.into(),
            ]
        });
        spellings.any(|spelling: Vec<u8>| frames.windows(spelling.len()).any(|w| w == spelling))
    }
}
