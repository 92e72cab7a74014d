//! Invites and servers' addresses, as people paste them.

use crate::net::{AddressError, Invite, ServerUrl};

/// What may come before and after an invite. `LINK` stands for the invite again.
const WRAPPINGS: [(&str, &str); 19] = [
    ("\"", "\""),
    ("'", "'"),
    ("“", "”"),
    ("«\u{a0}", "\u{a0}»"),
    ("(", ")"),
    ("[", "]"),
    ("<", ">"),
    ("`", "`"),
    ("**", "**"),
    ("_", "_"),
    ("[my room](", ")"),
    ("[LINK](", ")"),
    ("", ","),
    ("", "."),
    ("👉", "?!"),
    ("Well... ", "…"),
    ("Come and play: ", " and bring everything"),
    (
        "Rules at https://example.com/rules, room at ",
        "\r\nSee you",
    ),
    ("\u{feff}  ", " \r\n"),
];

fn read(text: &str) -> Result<String, AddressError> {
    Invite::read(text, "http://ours".parse().ok()).map(|invite| invite.to_string())
}

#[test]
fn an_invite_reads_the_same_in_any_mix_of_wrappings() {
    let servers = [
        "http://192.168.1.20:3536",
        "http://localhost:3536",
        "http://[fd00::1]:3536",
        "http://my_pc.lan:3536",
        "https://play.example.org",
        "https://my-games.example.org/five/a-side",
    ];
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let server = random.choice(servers).unwrap();
        let code = format!("{:010X}", random.u64(..1 << 40));
        let clean = format!("{server}/join/{code}");
        let link = match random.u8(..4) {
            0 => clean.split_once("://").unwrap().1.into(),
            1 => clean.replacen("http", "ws", 1),
            2 => clean.to_lowercase(),
            _ => clean.clone(),
        };
        let mut pasted = link.clone();
        for _ in 0..random.u8(..4) {
            let (before, after) = random.choice(WRAPPINGS).unwrap();
            pasted = format!("{}{pasted}{after}", before.replace("LINK", &link));
        }
        for _ in 0..random.u8(..3) {
            let at = pasted.floor_char_boundary(random.usize(..=pasted.len()));
            pasted.insert(
                at,
                random.choice(['\u{200b}', '\u{2060}', '\u{ad}']).unwrap(),
            );
        }
        assert_eq!(read(&pasted), Ok(clean), "seed {seed}: {pasted:?}");
    }
}

#[test]
fn an_invite_reads_the_same_however_it_was_copied() {
    for copied in [
        "HTTP://10.0.0.2:3536/JOIN/ab0d2341ef/",
        "ws://10.0.0.2:3536/join/abod234lef.",
        "http://10.0.0.2:3536/join/AB0D2-341EF?from=chat#top",
        "http://10.0.\r\n0.2:3536/join/AB0D2\n341EF",
        "Invite:http://10.0.0.2:3536/join/AB0D2341EF",
        "[http://10.0.0.2:3536/join/AB0…](http://10.0.0.2:3536/join/AB0D2341EF)",
    ] {
        let clean = "http://10.0.0.2:3536/join/AB0D2341EF";
        assert_eq!(read(copied).as_deref(), Ok(clean), "{copied}");
    }
}

#[test]
fn a_code_is_read_on_the_given_server() {
    for pasted in [
        "ab0d2 341ef",
        "“AB0D2-341EF”,",
        "Everything is at AB0D2341EF.",
    ] {
        assert_eq!(read(pasted).unwrap(), "http://ours/join/AB0D2341EF");
        assert_eq!(Invite::read(pasted, None), Err(AddressError::NoServer));
    }
}

#[test]
fn what_is_not_an_invite_says_why() {
    for (text, error) in [
        ("", AddressError::Code),
        ("AB0D", AddressError::Code),
        ("http://example.org/", AddressError::Invite),
        ("/join/AB0D2341EF", AddressError::Invite),
        ("http://join/AB0D2341EF", AddressError::Invite),
        ("168.1.20:3536/join/AB0D2341EF", AddressError::Invite),
        ("ftp://example.org/join/AB0D2341EF", AddressError::Invite),
        ("http://example.org/join", AddressError::CutOff),
        ("See example.org/join/AB0D… now", AddressError::CutOff),
        ("http://example.org/join/AB0D2341EFG", AddressError::Code),
    ] {
        assert_eq!(read(text), Err(error), "{text}");
    }
}

#[test]
fn a_server_with_no_scheme_is_secure_only_under_a_public_name_or_a_tls_port() {
    for (typed, meant) in [
        ("play.example.org", Some("https://play.example.org")),
        ("\"Example.org/play/\",", Some("https://example.org/play")),
        ("example.org:8443", Some("https://example.org:8443")),
        ("10.0.0.2:443", Some("https://10.0.0.2")),
        ("example.org:3536", Some("http://example.org:3536")),
        ("example.org:80", Some("http://example.org")),
        ("10.0.0.2", Some("http://10.0.0.2")),
        ("[::1]:3536", Some("http://[::1]:3536")),
        ("localhost", Some("http://localhost")),
        ("den.local", Some("http://den.local")),
        ("<http://example.org>", Some("http://example.org")),
        ("", None),
        ("3536", None),
        ("two words", None),
        ("ann@example.org", None),
        ("http//example.org", None),
        ("ftp://example.org", None),
    ] {
        let server = typed.parse().map(|server: ServerUrl| server.to_string());
        assert_eq!(server.ok().as_deref(), meant, "{typed}");
    }
}

#[test]
fn a_secure_server_under_a_path_keeps_both() {
    let invite: Invite = "https://example.org/play/join/AB0D2341EF".parse().unwrap();
    let Invite::Server { server, room } = invite else {
        panic!("{invite:?}");
    };
    assert_eq!(
        server.socket(room.shard()),
        "wss://example.org/play/socket/AB"
    );
}

const SECRET: &str = "0123456789ABCDEFGHJKMNPQRS";

fn nostr_links() -> [String; 3] {
    [
        "https://example.org/join/game/#via=a.test+b.test/path&stun=c.test+d.test:19302",
        "http://192.168.1.20:8000/index.html#via=ws://[2001:db8::1]:6969&stun=[2001:db8::1]",
        "dragback://join#via=ws://198.51.100.1:6969",
    ]
    .map(|start| format!("{start}&room={SECRET}"))
}

#[test]
fn an_invite_with_no_server_is_found_however_it_is_wrapped_or_escaped() {
    for link in nostr_links() {
        let wrapped = WRAPPINGS.map(|(before, after)| format!("{before}LINK{after}"));
        let wrapped = wrapped.map(|text| text.replace("LINK", &link));
        let mangled = [
            link.replace('&', "&amp;"),
            link.replace('#', "%23"),
            link.replace('+', "%20"),
            link.replace("&room", "\r\n&ro\u{200b}om"),
            link.to_lowercase() + "&utm_source=chat",
        ];
        for text in wrapped.into_iter().chain(mangled) {
            let found = Invite::read(&text, None).map(|it| it.to_string());
            assert_eq!(found.as_ref(), Ok(&link), "{text}");
        }
    }
}

#[test]
fn an_invite_with_no_server_that_is_cut_off_after_its_mark_says_so() {
    for link in nostr_links() {
        for length in link.find("#via").unwrap() + 4..link.len() {
            let text = &link[..length];
            assert_eq!(
                Invite::read(text, None),
                Err(AddressError::CutOff),
                "{text}"
            );
        }
    }
}

#[test]
fn an_invite_names_every_host_that_it_leads_to_and_no_more_than_the_limit() {
    let invite: Invite = nostr_links()[0].parse().unwrap();
    let hosts = Vec::from_iter(invite.hosts().iter().map(ToString::to_string));
    assert_eq!(hosts, ["a.test", "b.test", "c.test", "d.test"]);
    for (hosts, error) in [
        ("via=", AddressError::HostCount),
        ("via=a+b+c+d+e+f+g+h+i", AddressError::HostCount),
        ("via=ftp://a.test", AddressError::NostrRelay),
        ("via=good.test@evil.test", AddressError::NostrRelay),
        ("via=a.test&stun=a.test:0", AddressError::Stun),
    ] {
        let link = format!("dragback://join#{hosts}&room={SECRET}");
        assert_eq!(link.parse::<Invite>(), Err(error), "{link}");
    }
    let public = crate::net::NostrHosts::public();
    assert_eq!([public.relays().len(), public.stun().len()], [4, 2]);
}
