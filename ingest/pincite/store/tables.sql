-- The store's own settings, each a JSON value.
CREATE TABLE config (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE runs (
    run INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL UNIQUE,
    finished INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE documents (
    document_id TEXT PRIMARY KEY,
    version INTEGER REFERENCES versions,  -- The current one.
    location TEXT,
    metadata BLOB NOT NULL
) WITHOUT ROWID;

-- One source read and chunked one way. A version never changes.
CREATE TABLE versions (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL,
    run INTEGER NOT NULL REFERENCES runs,
    facts BLOB NOT NULL
);
CREATE INDEX versions_of_document ON versions (document_id);

CREATE TABLE records (
    record INTEGER PRIMARY KEY,  -- Rises in document order within a version.
    version INTEGER NOT NULL REFERENCES versions,
    chunk_id TEXT NOT NULL,
    text_hash BLOB NOT NULL,  -- Of the embedded text.
    body BLOB NOT NULL
);
CREATE INDEX records_of_version ON records (version);

-- Every id ever issued, with its record in the version that last held it.
CREATE TABLE chunks (
    chunk INTEGER PRIMARY KEY AUTOINCREMENT,
    chunk_id TEXT NOT NULL UNIQUE,
    document_id TEXT NOT NULL,
    record INTEGER NOT NULL REFERENCES records,
    current INTEGER NOT NULL
);
CREATE INDEX chunks_of_document ON chunks (document_id, current);

CREATE TABLE vectors (model TEXT NOT NULL, text_hash BLOB NOT NULL, vector BLOB NOT NULL, UNIQUE (model, text_hash));

-- Ids whose entry in Chroma may be out of date. A row is written with the change, and removed once Chroma has it.
CREATE TABLE unsynced (chunk_id TEXT PRIMARY KEY) WITHOUT ROWID;
