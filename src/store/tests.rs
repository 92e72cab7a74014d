use std::fs;
use std::time::{Duration, SystemTime};

use super::*;

/// The contents of every file in `folder`, hidden ones too, sorted.
fn contents_of(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let read = entries.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let mut contents = Vec::from_iter(read);
    contents.sort();
    contents
}

#[test]
fn a_file_is_replaced_whole_read_up_to_a_limit_and_listed() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("records");
    assert_eq!(list(&folder).unwrap(), [] as [PathBuf; 0]);

    let path = folder.join("best");
    replace(&path, b"the first").unwrap();
    replace(&path, b"second").unwrap();
    assert_eq!(read(&path, 100).unwrap(), b"second");
    assert_eq!(read(&path, 3).unwrap(), b"sec");

    let kept = keep_aside(&path).unwrap();
    assert_eq!(kept, folder.join("best-2"));
    fs::write(folder.join(".DS_Store"), "not the player's").unwrap();
    assert_eq!(list(&folder).unwrap(), [kept]);
}

#[test]
fn a_file_that_is_being_written_keeps_its_name_and_a_finished_one_moves() {
    let folder = tempfile::tempdir().unwrap();
    let [path, second, third] = ["x.a", "x-2.a", "x-3.a"].map(|name| folder.path().join(name));
    let (mut long, clash) = create(&path).unwrap();
    assert_eq!(clash, None);
    let (mut short, clash) = create(&path).unwrap();
    assert_eq!(clash, Some(NameClash::UsedOtherName(second)));
    short.replace(b"short").unwrap();
    long.replace(b"long").unwrap();
    drop((long, short));

    let (mut last, clash) = create(&path).unwrap();
    assert_eq!(clash, Some(NameClash::MovedEarlierFile(third)));
    last.append(b"last").unwrap();
    drop(last);
    assert_eq!(fs::read(&path).unwrap(), b"last");
    assert_eq!(contents_of(folder.path()), ["last", "long", "short"]);
}

#[test]
fn many_writers_of_one_name_each_end_with_a_whole_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.dragback");
    // As `mktemp` leaves it.
    fs::write(&path, "").unwrap();
    let write = |number: u32| {
        let (mut file, _) = create(&path).unwrap();
        file.append(b"growing").unwrap();
        file.replace(format!("{number:03}").as_bytes()).unwrap();
    };
    std::thread::scope(|scope| {
        for writer in 0..12 {
            scope.spawn(move || (0..10).for_each(|round| write(writer * 10 + round)));
        }
    });
    let expected = Vec::from_iter((0..120).map(|number| format!("{number:03}")));
    assert_eq!(contents_of(folder.path()), expected);
}

#[cfg(target_os = "linux")]
#[test]
fn a_growing_file_is_never_open_when_it_is_replaced_which_windows_would_refuse() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join("x");
    let is_open = || {
        let mut descriptors = fs::read_dir("/proc/self/fd").unwrap();
        descriptors.any(|it| fs::read_link(it.unwrap().path()).is_ok_and(|file| file == path))
    };
    let (mut file, _) = create(&path).unwrap();
    for round in ["first", "second"] {
        file.append(b"more").unwrap();
        assert!(!is_open());
        file.replace(round.as_bytes()).unwrap();
        assert!(!is_open());
    }
    file.append(b", and more").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"second, and more");
    let _held = file.keep_open().unwrap();
    assert!(is_open(), "the check can tell");
}

#[cfg(unix)]
#[test]
fn a_link_goes_on_pointing_at_the_newest_file() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
    fs::write(&target, "old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    create(&link).unwrap().0.replace(b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(contents_of(folder.path()), ["new", "new", "old"]);
}

#[test]
fn each_player_gets_their_own_key_back_whoever_returns_first() {
    let folder = tempfile::tempdir().unwrap();
    let open = |room, player| SeatKey::open(folder.path(), room, player).unwrap();
    let secret = |room, player| open(room, player).secret;
    let running = [open("A", "Ann"), open("A", "Bob"), open("B", "Ann")];
    let [ann, bob, ann_elsewhere] = running.each_ref().map(|key| key.secret);
    assert!(ann != bob && ann != ann_elsewhere);
    assert_ne!(secret("A", "Ann"), ann, "a second window with that name");
    drop(running);

    assert!(![ann, bob].contains(&secret("A", "Cy")));
    assert_eq!(secret("B", "Ann"), ann_elsewhere);
    assert_eq!(secret("A", "Bob"), bob);
    assert_eq!(secret("A", "Ann"), ann);
    open("A", "Bob").set_player("Bo");
    assert_eq!(secret("A", "Bo"), bob);
}

#[test]
fn keys_of_long_closed_rooms_are_deleted_unless_they_are_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let open = |room| SeatKey::open(folder.path(), room, "Ann").unwrap();
    let _in_use = open("A");
    drop(open("B"));
    for path in list(folder.path()).unwrap() {
        let long_ago = SystemTime::now() - Duration::from_secs(30 * 24 * 60 * 60);
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(long_ago).unwrap();
    }
    let _new = open("C");
    assert_eq!(list(folder.path()).unwrap().len(), 2);
}
