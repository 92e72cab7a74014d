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
        self.coturn_in(&self.core, [HOST.parse().unwrap(); 2])
    }

    /// The same in `network`, which has this public and this private address.
    pub fn coturn_in(&self, network: &Namespace, [public, private]: [Ipv4Addr; 2]) -> Running {
        let config = (TURN_CONFIG.replace(HOST, &public.to_string()))
            .replace("10.0.0.2", &private.to_string())
            .replace(
                "/etc/letsencrypt/live/play.example.org/",
                &self.self_signed(public),
            );
        fs::write(self.home.path("turnserver.conf"), config).unwrap();
        let mut command = network.program("turnserver");
        command.args(["-c", "turnserver.conf", "--pidfile=pid", "--db=db"]);
        command.args(["--no-stdout-log", "--simple-log", "--log-file=./turn.log"]);
        command.current_dir(self.home.path("."));
        network.listen(command, 3478)
    }

    /// Makes `fullchain.pem` and `privkey.pem` for `address`, and returns their folder.
    pub fn self_signed(&self, address: Ipv4Addr) -> String {
        let folder = self.home.path("").display().to_string();
        self.core.shell(&format!(
            "cd '{folder}' && openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test \
             -addext subjectAltName=IP:{address} -addext basicConstraints=CA:FALSE \
             -keyout privkey.pem -out fullchain.pem"
        ));
        folder
    }

    /// A machine at a cloud host, whose public address is translated one to one.
    pub fn cloud(&self, number: u8) -> House {
        let house = self.house(number);
        house.router.shell(&format!(
            "nft 'flush chain ip home through
                  add chain ip home in {{ type nat hook prerouting priority -100; }}
                  add rule ip home in iifname wan dnat to {}'",
            house.addresses[1]
        ));
        house
    }

    /// Drops every packet between two houses.
    pub fn cut(&self, one: &House, other: &House) {
        let [one, other] = [one, other].map(|house| house.addresses[0]);
        self.core.shell(&format!(
            "nft 'add table ip cut
                  add chain ip cut through {{ type filter hook forward priority 0; }}
                  add rule ip cut through ip saddr {one} ip daddr {other} counter drop
                  add rule ip cut through ip saddr {other} ip daddr {one} counter drop'"
        ));
    }

    /// Checks that each cut has dropped packets both ways.
    pub fn assert_cuts_mattered(&self) {
        assert!(
            !self
                .core
                .shell("nft list table ip cut")
                .contains("packets 0 ")
        );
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

impl Capture {
    pub fn start(network: &Namespace, card: &str) -> Self {
        let folder = Home::new();
        let (file, mut tap) = (folder.path("frames"), network.program("socat"));
        tap.args([
            "-u",
            "-b",
            "70000",
            &format!("INTERFACE:{card}"),
            &format!("CREATE:{}", file.display()),
        ]);
        let tap = Running::start(tap);
        wait_for("the capture", || file.exists().then_some(()));
        Self {
            file,
            _tap: tap,
            _folder: folder,
        }
    }

    pub fn shows(&self, house: &House) -> bool {
        house.appears_in(&self.frames())
    }

    pub fn frames(&self) -> Vec<u8> {
        let frames = fs::read(&self.file).unwrap();
        assert!(frames.len() > 10_000, "the capture missed the match");
        frames
    }
}

impl House {
    pub fn capture(&self) -> Capture {
        Capture::start(&self.inside, "eth")
    }

    /// Starts noting where the player sends packets. The result lists the addresses so far.
    pub fn watch_destinations(&self) -> impl Fn() -> Vec<String> {
        self.router.shell(
            "nft 'add set ip home seen { type ipv4_addr; flags dynamic; }
                  insert rule ip home through iifname lan add @seen { ip daddr }'",
        );
        || {
            let set: serde_json::Value = self
                .router
                .shell("nft -j list set ip home seen")
                .parse()
                .unwrap();
            serde_json::from_value(set["nftables"][1]["set"]["elem"].clone()).unwrap_or_default()
        }
    }

    /// The bytes that the player has sent, headers and all.
    pub fn uploaded(&self) -> u64 {
        let links = self.inside.shell("ip -json -statistics link show eth");
        let links: serde_json::Value = serde_json::from_str(&links).unwrap();
        links[0]["stats64"]["tx"]["bytes"].as_u64().unwrap()
    }

    /// Whether `bytes` hold either of its addresses: as bytes, as text, or as STUN masks them.
    pub fn appears_in(&self, bytes: &[u8]) -> bool {
        const STUN_MASK: u32 = 0x2112_a442;
        let mut spellings = self.addresses.iter().flat_map(|address| {
            let masked = (address.to_bits() ^ STUN_MASK).to_be_bytes();
            [
                address.octets().into(),
                address.to_string().into_bytes(),
                masked.into(),
            ]
        });
        spellings.any(|spelling: Vec<u8>| holds(bytes, &spelling))
    }
}

pub fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}
