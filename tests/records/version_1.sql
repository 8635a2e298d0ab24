-- A record of one made-up turn, dumped by the release that wrote schema version 1.
PRAGMA application_id = 1111575619;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE aliases (
        alias TEXT NOT NULL, conversation TEXT NOT NULL, seen REAL NOT NULL,
        PRIMARY KEY (alias, conversation)
    ) WITHOUT ROWID;
INSERT INTO "aliases" VALUES('553188776655','c-0bc864ee08ada713',1773154800.0);
CREATE TABLE chain_ends (head INTEGER NOT NULL, hash TEXT NOT NULL, floor INTEGER NOT NULL);
INSERT INTO "chain_ends" VALUES(1,'60cc8d2591ec376664d4339539404abec095ba5c8f6d94140c09d161d3249a8c',0);
CREATE TABLE contexts (
        conversation TEXT PRIMARY KEY, body TEXT NOT NULL, at REAL NOT NULL, until REAL NOT NULL
    );
INSERT INTO "contexts" VALUES('c-0bc864ee08ada713','telha',1773154800.0,1773158400.0);
CREATE TABLE customers (
        conversation TEXT PRIMARY KEY, phone TEXT NOT NULL, bsuid TEXT NOT NULL,
        name TEXT NOT NULL, seen REAL NOT NULL
    );
INSERT INTO "customers" VALUES('c-0bc864ee08ada713','5531988776655','','Ana',1773154800.0);
CREATE TABLE deliveries (
        ref TEXT NOT NULL, sent_id TEXT NOT NULL, status TEXT NOT NULL, at REAL NOT NULL,
        error_code INTEGER, conversation TEXT NOT NULL, PRIMARY KEY (ref, sent_id, status)
    ) WITHOUT ROWID;
INSERT INTO "deliveries" VALUES('MGJQSQ','2a0829369f00b41bc638ece62733f3a3','read',1773154800.0,NULL,'c-0bc864ee08ada713');
CREATE TABLE entries (
        seq INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, ref TEXT UNIQUE,
        body TEXT NOT NULL, hash TEXT NOT NULL
    );
INSERT INTO "entries" VALUES(1,1773154800.0,'offer','MGJQSQ','{"outcome":"answered","channel":"","author":"assistant","catalog_version":"","products":[{"sku":"0071","name":"Tubo soldável 25 mm","description":"TB SOLD 25MM","unit":"BR","price":"21.9050","stock":"14","attributes":{"diameter":"25 mm"},"role":"shown"}],"quote":null,"tools":[],"words_digest":"f98089716c2c817e50f0fa0da1b9938aab87abd52b5875a72bb37c451de33da2"}','60cc8d2591ec376664d4339539404abec095ba5c8f6d94140c09d161d3249a8c');
CREATE TABLE gaps (
        kind TEXT NOT NULL, topic TEXT NOT NULL, subject TEXT NOT NULL, question TEXT NOT NULL,
        conversation TEXT NOT NULL, ref TEXT NOT NULL, at REAL NOT NULL
    );
INSERT INTO "gaps" VALUES('not_carried','telha','telha','telha','c-0bc864ee08ada713','MGJQSQ',1773154800.0);
CREATE TABLE handoffs (
        conversation TEXT PRIMARY KEY, reason TEXT NOT NULL, since REAL NOT NULL,
        until REAL NOT NULL, taken_by TEXT NOT NULL, alerted INTEGER NOT NULL
    );
INSERT INTO "handoffs" VALUES('c-0bc864ee08ada713','telha',1773154800.0,1773158400.0,'',0);
CREATE TABLE held_replies (
        ref TEXT PRIMARY KEY, conversation TEXT NOT NULL, text TEXT NOT NULL,
        details TEXT NOT NULL, at REAL NOT NULL, decision TEXT NOT NULL DEFAULT 'pending',
        decided_by TEXT NOT NULL DEFAULT '', decided_at REAL
    );
INSERT INTO "held_replies" VALUES('MGJQSQ','c-0bc864ee08ada713','telha','{}',1773154800.0,'pending','',NULL);
CREATE TABLE inbox (
        seq INTEGER PRIMARY KEY, conversation TEXT NOT NULL, id TEXT NOT NULL UNIQUE,
        sent_at REAL NOT NULL, form TEXT NOT NULL, text TEXT NOT NULL, note TEXT NOT NULL,
        media_id TEXT NOT NULL
    );
INSERT INTO "inbox" VALUES(1,'c-0bc864ee08ada713','MGJQSQ',1773154800.0,'text','telha','','');
CREATE TABLE offer_messages (message TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE offer_products (
        sku TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (seq, sku)
    ) WITHOUT ROWID;
INSERT INTO "offer_products" VALUES('0071',1);
CREATE TABLE offer_words (
        seq INTEGER PRIMARY KEY, salt TEXT NOT NULL, conversation TEXT NOT NULL,
        question TEXT NOT NULL, text TEXT NOT NULL, extra TEXT NOT NULL
    );
INSERT INTO "offer_words" VALUES(1,'ed20ec7a1779c1bfdc4f1f2a90830987','c-0bc864ee08ada713','telha','Não encontrei "telha".','{"says":"telha"}');
CREATE TABLE outbox (
        seq INTEGER PRIMARY KEY, tag TEXT NOT NULL UNIQUE, ref TEXT NOT NULL,
        conversation TEXT NOT NULL, purpose TEXT NOT NULL, content TEXT NOT NULL,
        sku TEXT NOT NULL, at REAL NOT NULL, due REAL NOT NULL,
        state TEXT NOT NULL DEFAULT 'queued', attempts INTEGER NOT NULL DEFAULT 0,
        sent_id TEXT, error_code INTEGER
    );
INSERT INTO "outbox" VALUES(1,'MGJQSQ/1','MGJQSQ','c-0bc864ee08ada713','reply','{"text":"telha"}','',1773154800.0,0.0,'queued',0,NULL,NULL);
CREATE TABLE product_names (
        sku TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (sku, name)
    ) WITHOUT ROWID;
INSERT INTO "product_names" VALUES('0071',' tubo soldavel 25 mm tb sold 25mm');
CREATE TABLE proposals (
        ref TEXT PRIMARY KEY, conversation TEXT NOT NULL, text TEXT NOT NULL,
        details TEXT NOT NULL, at REAL NOT NULL, decision TEXT NOT NULL DEFAULT 'pending',
        decided_by TEXT NOT NULL DEFAULT '', decided_at REAL
    );
INSERT INTO "proposals" VALUES('MGJQSQ','c-0bc864ee08ada713','telha','{"asked":"telha"}',1773154800.0,'pending','',NULL);
CREATE TABLE seen_messages (digest TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
INSERT INTO "seen_messages" VALUES('d37f6c33da172c38b6e5591f6be326ce',1773154800.0);
CREATE TABLE stock_alerts (
        conversation TEXT NOT NULL, sku TEXT NOT NULL, name TEXT NOT NULL, channel TEXT NOT NULL,
        at REAL NOT NULL, PRIMARY KEY (conversation, sku)
    );
INSERT INTO "stock_alerts" VALUES('c-0bc864ee08ada713','0071','Tubo soldável 25 mm','',1773154800.0);
CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL);
CREATE TABLE tokens (day TEXT PRIMARY KEY, used INTEGER NOT NULL);
CREATE TABLE traces (
        ref TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, at REAL NOT NULL,
        notable INTEGER NOT NULL, body TEXT NOT NULL
    );
INSERT INTO "traces" VALUES('MGJQSQ','c-0bc864ee08ada713',1773154800.0,0,'{"ref":"MGJQSQ","conversation":"c-0bc864ee08ada713","question":"telha","steps":[{"step":"search","query":"telha"}],"tokens":0,"blocked_drafts":0,"wrong_tool":false,"took_ms":0.0}');
CREATE TABLE unanswered (
        conversation TEXT PRIMARY KEY, reason TEXT NOT NULL, at REAL NOT NULL,
        alerted INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "unanswered" VALUES('c-0bc864ee08ada713','telha',1773154800.0,0);
CREATE TABLE windows (
        conversation TEXT PRIMARY KEY, address TEXT NOT NULL, at REAL NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "windows" VALUES('c-0bc864ee08ada713','c-0bc864ee08ada713',1773154800.0);
CREATE INDEX offer_words_conversation ON offer_words (conversation, seq);
CREATE INDEX entries_at ON entries (at);
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
    BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
CREATE TRIGGER entries_stay BEFORE DELETE ON entries
    WHEN old.seq > (SELECT floor FROM chain_ends)
    BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
CREATE INDEX aliases_conversation ON aliases (conversation);
CREATE INDEX held_replies_pending ON held_replies (at) WHERE decision = 'pending';
CREATE INDEX proposals_pending ON proposals (at) WHERE decision = 'pending';
CREATE INDEX traces_notable ON traces (at) WHERE notable;
CREATE INDEX gaps_at ON gaps (at);
CREATE INDEX inbox_conversation ON inbox (conversation, sent_at, seq);
CREATE INDEX outbox_ref ON outbox (ref);
CREATE INDEX outbox_sent_id ON outbox (sent_id) WHERE sent_id IS NOT NULL;
CREATE INDEX outbox_queued ON outbox (conversation, seq) WHERE state = 'queued';
CREATE INDEX outbox_sending ON outbox (due) WHERE state = 'sending';
CREATE INDEX outbox_alerts ON outbox (at) WHERE purpose = 'alert';
COMMIT;
