CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    -- What a reader sees of the name, so that two which look alike cannot both be held.
    letters TEXT NOT NULL UNIQUE,
    is_banned INTEGER NOT NULL DEFAULT 0
);

-- Every run that was ever entered. One that is beaten or removed stays, so that copies are still known.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    link TEXT NOT NULL,
    fingerprint BLOB NOT NULL
);
CREATE TABLE fingerprint_keys (
    key INTEGER NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (key, run)
) WITHOUT ROWID;

CREATE TABLE entries (
    board TEXT NOT NULL,
    player INTEGER NOT NULL,
    ticks INTEGER NOT NULL,
    run INTEGER NOT NULL,
    day INTEGER NOT NULL,
    is_flagged INTEGER NOT NULL,
    PRIMARY KEY (player, board)
) WITHOUT ROWID;
CREATE INDEX entries_by_time ON entries (board, ticks, run);

-- How many entries have each time (a span of 1), and a time in each span of 64 ticks. A rank is a
-- sum of a few of these, however many entries there are.
CREATE TABLE tallies (
    board TEXT NOT NULL,
    span INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (board, span, slot)
) WITHOUT ROWID;
CREATE TRIGGER count_entry AFTER INSERT ON entries BEGIN
    INSERT INTO tallies VALUES (NEW.board, 1, NEW.ticks, 1), (NEW.board, 64, NEW.ticks / 64, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER uncount_entry AFTER DELETE ON entries BEGIN
    UPDATE tallies SET count = count - 1 WHERE board = OLD.board AND span = 1 AND slot = OLD.ticks;
    UPDATE tallies SET count = count - 1 WHERE board = OLD.board AND span = 64 AND slot = OLD.ticks / 64;
END;
