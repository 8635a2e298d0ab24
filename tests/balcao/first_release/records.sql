PRAGMA application_id = 1111575619;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE aliases (
        alias TEXT NOT NULL, conversation TEXT NOT NULL, seen REAL NOT NULL,
        PRIMARY KEY (alias, conversation)
    ) WITHOUT ROWID;
INSERT INTO "aliases" VALUES('5531900000001','c-f05f9dc1e42c01e4',1.79822404968918395044e+09);
INSERT INTO "aliases" VALUES('5531900000002','c-0af62be488d6b6ba',1.79822404977290892604e+09);
CREATE TABLE chain_ends (head INTEGER NOT NULL, hash TEXT NOT NULL, floor INTEGER NOT NULL);
INSERT INTO "chain_ends" VALUES(7,'7e09b502b6ec6bf7258e0574b6c98c2c21748cf606089fd16c25d85aff73c547',0);
CREATE TABLE contexts (
        conversation TEXT PRIMARY KEY, body TEXT NOT NULL, at REAL NOT NULL, until REAL NOT NULL
    );
INSERT INTO "contexts" VALUES('c-f05f9dc1e42c01e4','{"subject":null,"earlier":[],"lines":[{"phrase":"cimento","quantity":"10","counted_in":"sacos","sku":"0101"},{"phrase":"joelhos soldáveis de 25","quantity":"4","counted_in":"","sku":"0201"}],"cursor":null,"awaiting":"nothing","topic":"quote","sizing":[],"wanted":null,"misunderstandings":0}',1.79822404971565890305e+09,1.79826724971565890314e+09);
INSERT INTO "contexts" VALUES('c-0af62be488d6b6ba','{"subject":{"phrase":"trena","listed":["0301"],"focus":"0301","seen":1,"order":"relevance","suggested":false},"earlier":[{"phrase":"betoneira","listed":[],"focus":"","seen":0,"order":"relevance","suggested":true}],"lines":[],"cursor":null,"awaiting":"nothing","topic":"alert","sizing":[],"wanted":null,"misunderstandings":0}',1.79822404978868508333e+09,1.79826724978868508339e+09);
CREATE TABLE customers (
        conversation TEXT PRIMARY KEY, phone TEXT NOT NULL, bsuid TEXT NOT NULL,
        name TEXT NOT NULL, seen REAL NOT NULL
    );
INSERT INTO "customers" VALUES('c-f05f9dc1e42c01e4','5531900000001','','Cliente Um',1.79822404968918395044e+09);
INSERT INTO "customers" VALUES('c-0af62be488d6b6ba','5531900000002','','Cliente Dois',1.79822404977290892604e+09);
CREATE TABLE deliveries (
        ref TEXT NOT NULL, sent_id TEXT NOT NULL, status TEXT NOT NULL, at REAL NOT NULL,
        error_code INTEGER, conversation TEXT NOT NULL, PRIMARY KEY (ref, sent_id, status)
    ) WITHOUT ROWID;
CREATE TABLE entries (
        seq INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, ref TEXT UNIQUE,
        body TEXT NOT NULL, hash TEXT NOT NULL
    );
INSERT INTO "entries" VALUES(1,1.79822404968511104584e+09,'offer','TMGRTC','{"outcome":"answered","channel":"whatsapp","author":"assistant","catalog_version":"2a9f01970d33","products":[{"sku":"0302","name":"Colher de Pedreiro 8\"","description":"COLHER DE PEDREIRO 8 POL","unit":"UN","price":"18.50","stock":"11","attributes":{"size":"8\""},"role":"shown"}],"quote":null,"tools":["search"],"words_digest":"beccc7c8400abcdb2d0595cfbd2de48029608365f2cb87bc0ed7a54747412d44"}','37125167b84a51002424355d0400db3cf7aa887fea9ca8bd3eed5c18d5ba75f4');
INSERT INTO "entries" VALUES(2,1.79822404971520805353e+09,'offer','MMJDDR','{"outcome":"answered","channel":"whatsapp","author":"assistant","catalog_version":"2a9f01970d33","products":[{"sku":"0101","name":"Cimento CP II 50kg","description":"CIMENTO CP II 50KG","unit":"SC","price":"37.40","stock":"140","attributes":{"grade":"CP II","mass":"50 kg"},"role":"shown"},{"sku":"0201","name":"Joelho Soldável 25mm","description":"JOELHO SOLDAVEL 25MM","unit":"PC","price":"1.35","stock":"90","attributes":{"diameter":"25 mm"},"role":"shown"}],"quote":{"lines":[{"sku":"0101","name":"Cimento CP II 50kg","quantity":"10","unit":"SC","price":"37.40","total":"374.00"},{"sku":"0201","name":"Joelho Soldável 25mm","quantity":"4","unit":"PC","price":"1.35","total":"5.40"}],"total":"379.40","partial":false,"valid_until":"2026-12-28"},"tools":["quote"],"words_digest":"597cc9a4869e9d19f12fab6f48ff1365f55debfd2e37b91070068f1719236b31"}','b8597918bd339aa3ddc3685a60723a9b9ed8e991c5c183e84dda68d073ddae74');
INSERT INTO "entries" VALUES(3,1.79822404974739599226e+09,'offer','VJWBNS','{"outcome":"not_found","channel":"whatsapp","author":"assistant","catalog_version":"2a9f01970d33","products":[],"quote":null,"tools":["search"],"words_digest":"f56aada5840dd4216b030b7265691778e3d286124803e8b1ac5b52f440ea2ea7"}','4fac4d70358c8635fb02c6aae2586f34d600b01af2c098bd859de0ee74f9603b');
INSERT INTO "entries" VALUES(4,1.79822404976886606213e+09,'offer','HZSDZJ','{"outcome":"answered","channel":"whatsapp","author":"assistant","catalog_version":"2a9f01970d33","products":[{"sku":"0301","name":"Trena 5m","description":"TRENA 5M","unit":"UN","price":"21.90","stock":"0","attributes":{"length":"5 m"},"role":"shown"}],"quote":null,"tools":["search"],"words_digest":"6f838a166b82e87896d2c97b909f16b2adb1ef9baf537100778d81243381a4ac"}','442c0ceda92187a1ec5745b7eea9b55403994c83e19f8db2b7b4c1a04687d1a5');
INSERT INTO "entries" VALUES(5,1.79822404978820705413e+09,'offer','CQZRWV','{"outcome":"answered","channel":"whatsapp","author":"assistant","catalog_version":"2a9f01970d33","products":[{"sku":"0301","name":"Trena 5m","description":"TRENA 5M","unit":"UN","price":"21.90","stock":"0","attributes":{"length":"5 m"},"role":"shown"}],"quote":null,"tools":["alert"],"words_digest":"111d6fb1112bdbff4a05dc4ce80d279144855d7016b4b734bb7f801b650edd05"}','5c3e4696ffd9d83cb7b03a7832bb7ada69259068327a976e62354e9d954e3eb2');
INSERT INTO "entries" VALUES(6,1.79822404981665802002e+09,'offer','RJNVBD','{"outcome":"answered","channel":"whatsapp","author":"assistant","catalog_version":"2a9f01970d33","products":[{"sku":"0303","name":"Martelo Unha 27mm","description":"MARTELO UNHA 27MM","unit":"UN","price":"44.00","stock":"7","attributes":{"size":"27 mm"},"role":"shown"}],"quote":null,"tools":["search"],"words_digest":"95f48b86fd6f757444c8a30b2d6c8d80c7cc15dae7ca9a308f7ad2dfd490b968"}','7097c86819780307efabd1ba0dd5d9782e5119aeebc3f795e5b274e457c95067');
INSERT INTO "entries" VALUES(7,1.79822404981847095489e+09,'erasure',NULL,'{"entries":[6]}','7e09b502b6ec6bf7258e0574b6c98c2c21748cf606089fd16c25d85aff73c547');
CREATE TABLE gaps (
        kind TEXT NOT NULL, topic TEXT NOT NULL, subject TEXT NOT NULL, question TEXT NOT NULL,
        conversation TEXT NOT NULL, ref TEXT NOT NULL, at REAL NOT NULL
    );
INSERT INTO "gaps" VALUES('not_carried','betoneira','betoneira','tem betoneira?','c-0af62be488d6b6ba','VJWBNS',1.79822404974786090843e+09);
CREATE TABLE handoffs (
        conversation TEXT PRIMARY KEY, reason TEXT NOT NULL, since REAL NOT NULL,
        until REAL NOT NULL, taken_by TEXT NOT NULL, alerted INTEGER NOT NULL
    );
CREATE TABLE held_replies (
        ref TEXT PRIMARY KEY, conversation TEXT NOT NULL, text TEXT NOT NULL,
        details TEXT NOT NULL, at REAL NOT NULL, decision TEXT NOT NULL DEFAULT 'pending',
        decided_by TEXT NOT NULL DEFAULT '', decided_at REAL
    );
CREATE TABLE inbox (
        seq INTEGER PRIMARY KEY, conversation TEXT NOT NULL, id TEXT NOT NULL UNIQUE,
        sent_at REAL NOT NULL, form TEXT NOT NULL, text TEXT NOT NULL, note TEXT NOT NULL,
        media_id TEXT NOT NULL
    );
CREATE TABLE offer_messages (message TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "offer_messages" VALUES('65cc2fd662852730ccd912c64bd15e3f66673c3159620e6bd8d7922ffa42f732',4);
INSERT INTO "offer_messages" VALUES('790a433cb230d1dc5d33878e70b3029f32f43824d9741b883eda92d030ddedaa',1);
INSERT INTO "offer_messages" VALUES('a02d92fb83dcfa8624ba31f346c4f7e8a17f6d64b9eb6be4fbd14291f18033f5',5);
INSERT INTO "offer_messages" VALUES('a5b203acf39785ad01d5d69139d3db0ecaec6fa114166111ea6fdeaae7ed3cfc',3);
INSERT INTO "offer_messages" VALUES('df6488780e80dbcbfb0452e60694afd24a77c1842dd7cef3ab75986088d924bb',2);
CREATE TABLE offer_products (
        sku TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (seq, sku)
    ) WITHOUT ROWID;
INSERT INTO "offer_products" VALUES('0302',1);
INSERT INTO "offer_products" VALUES('0101',2);
INSERT INTO "offer_products" VALUES('0201',2);
INSERT INTO "offer_products" VALUES('0301',4);
INSERT INTO "offer_products" VALUES('0301',5);
INSERT INTO "offer_products" VALUES('0303',6);
CREATE TABLE offer_words (
        seq INTEGER PRIMARY KEY, salt TEXT NOT NULL, conversation TEXT NOT NULL,
        question TEXT NOT NULL, text TEXT NOT NULL, extra TEXT NOT NULL
    );
INSERT INTO "offer_words" VALUES(1,'7ba379093f9c59b555a5e1cc7814a3ba','c-f05f9dc1e42c01e4','tem pazinha de massa?','Achei este:
Colher de Pedreiro 8": R$ 18,50 por UN, 11 em estoque.

Ref. TMGRTC','{"choices":[]}');
INSERT INTO "offer_words" VALUES(2,'eb98539d102d31f9ddecc5c8638790ea','c-f05f9dc1e42c01e4','10 sacos de cimento
4 joelhos soldáveis de 25','Segue o orçamento:
1. Cimento CP II 50kg: 10 SC × R$ 37,40 = R$ 374,00
2. Joelho Soldável 25mm: 4 PC × R$ 1,35 = R$ 5,40

Total: R$ 379,40
Orçamento válido até 28/12/2026.

Para comprar, diga "fechar".

Ref. MMJDDR','{"choices":[]}');
INSERT INTO "offer_words" VALUES(3,'48752c619917915bc6db79213dcba707','c-0af62be488d6b6ba','tem betoneira?','Não encontrei "betoneira" no sistema. Quer que eu chame um atendente?','{"choices":[["Sim","Sim"],["Não","Não"]]}');
INSERT INTO "offer_words" VALUES(4,'f119c6e74d2f77d525609c43aeebbfe6','c-0af62be488d6b6ba','tem trena?','Achei este:
Trena 5m: R$ 21,90 por UN, sem estoque no momento.

Quer que eu avise quando chegar?

Ref. HZSDZJ','{"choices":[["Sim","Sim"],["Não","Não"]]}');
INSERT INTO "offer_words" VALUES(5,'aa1a88fcd3b14e55d5edf0b6fa8fae52','c-0af62be488d6b6ba','me avisa quando chegar','Combinado, aviso quando chegar:
Trena 5m: R$ 21,90 por UN, sem estoque no momento.

Para cancelar, diga "cancelar aviso".

Ref. CQZRWV','{"choices":[]}');
CREATE TABLE outbox (
        seq INTEGER PRIMARY KEY, tag TEXT NOT NULL UNIQUE, ref TEXT NOT NULL,
        conversation TEXT NOT NULL, purpose TEXT NOT NULL, content TEXT NOT NULL,
        sku TEXT NOT NULL, at REAL NOT NULL, due REAL NOT NULL,
        state TEXT NOT NULL DEFAULT 'queued', attempts INTEGER NOT NULL DEFAULT 0,
        sent_id TEXT, error_code INTEGER
    );
CREATE TABLE product_names (
        sku TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (sku, name)
    ) WITHOUT ROWID;
INSERT INTO "product_names" VALUES('0101',' cimento cp ii 50kg cimento cp ii 50kg');
INSERT INTO "product_names" VALUES('0201',' joelho soldavel 25mm joelho soldavel 25mm');
INSERT INTO "product_names" VALUES('0301',' trena 5m trena 5m');
INSERT INTO "product_names" VALUES('0302',' colher de pedreiro 8" colher de pedreiro 8 pol');
INSERT INTO "product_names" VALUES('0303',' martelo unha 27mm martelo unha 27mm');
CREATE TABLE proposals (
        ref TEXT PRIMARY KEY, conversation TEXT NOT NULL, text TEXT NOT NULL,
        details TEXT NOT NULL, at REAL NOT NULL, decision TEXT NOT NULL DEFAULT 'pending',
        decided_by TEXT NOT NULL DEFAULT '', decided_at REAL
    );
CREATE TABLE seen_messages (digest TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
INSERT INTO "seen_messages" VALUES('65cc2fd662852730ccd912c64bd15e3f',1.79822404976058602336e+09);
INSERT INTO "seen_messages" VALUES('790a433cb230d1dc5d33878e70b3029f',1.79822404806067204481e+09);
INSERT INTO "seen_messages" VALUES('8ea0f5fe43a4cc43f27b163c6524de80',1.79822404980858397477e+09);
INSERT INTO "seen_messages" VALUES('a02d92fb83dcfa8624ba31f346c4f7e8',1798224049.78027);
INSERT INTO "seen_messages" VALUES('a5b203acf39785ad01d5d69139d3db0e',1.79822404973662710193e+09);
INSERT INTO "seen_messages" VALUES('df6488780e80dbcbfb0452e60694afd2',1.79822404970061302184e+09);
CREATE TABLE stock_alerts (
        conversation TEXT NOT NULL, sku TEXT NOT NULL, name TEXT NOT NULL, channel TEXT NOT NULL,
        at REAL NOT NULL, PRIMARY KEY (conversation, sku)
    );
INSERT INTO "stock_alerts" VALUES('c-0af62be488d6b6ba','0301','Trena 5m','whatsapp',1.79822404978873395917e+09);
CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL);
CREATE TABLE tokens (day TEXT PRIMARY KEY, used INTEGER NOT NULL);
CREATE TABLE traces (
        ref TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, at REAL NOT NULL,
        notable INTEGER NOT NULL, body TEXT NOT NULL
    );
INSERT INTO "traces" VALUES('TMGRTC','c-f05f9dc1e42c01e4',1.79822404968555593488e+09,0,'{"ref":"TMGRTC","conversation":"c-f05f9dc1e42c01e4","question":"tem pazinha de massa?","steps":[{"step":"tool","at_ms":271.6,"name":"search","request":"Search(phrase=''pazinha de massa'', order=<Order.RELEVANCE: ''relevance''>, asks='''', brief=False)","rows":["0302"]},{"step":"draft","at_ms":541.4,"by":"built-in","text":"Achei este:\nColher de Pedreiro 8\": R$ 18,50 por UN, 11 em estoque.\n\nRef. TMGRTC","ok":true,"violations":[]}],"tokens":0,"blocked_drafts":0,"wrong_tool":false,"took_ms":541.4227379997101}');
INSERT INTO "traces" VALUES('MMJDDR','c-f05f9dc1e42c01e4',1.79822404971551299095e+09,0,'{"ref":"MMJDDR","conversation":"c-f05f9dc1e42c01e4","question":"10 sacos de cimento\n4 joelhos soldáveis de 25","steps":[{"step":"tool","at_ms":7.7,"name":"quote","request":"AddToQuote(items=(Item(phrase=''cimento'', quantity=Decimal(''10''), counted_in=''sacos''), Item(phrase=''joelhos soldáveis de 25'', quantity=Decimal(''4''), counted_in='''')), fresh=False, more=False)","rows":["0101","0201"]},{"step":"draft","at_ms":10.1,"by":"built-in","text":"Segue o orçamento:\n1. Cimento CP II 50kg: 10 SC × R$ 37,40 = R$ 374,00\n2. Joelho Soldável 25mm: 4 PC × R$ 1,35 = R$ 5,40\n\nTotal: R$ 379,40\nOrçamento válido até 28/12/2026.\n\nPara comprar, diga \"fechar\".\n\nRef. MMJDDR","ok":true,"violations":[]}],"tokens":0,"blocked_drafts":0,"wrong_tool":false,"took_ms":10.083546000714705}');
INSERT INTO "traces" VALUES('VJWBNS','c-0af62be488d6b6ba',1.79822404974759411807e+09,0,'{"ref":"VJWBNS","conversation":"c-0af62be488d6b6ba","question":"tem betoneira?","steps":[{"step":"tool","at_ms":2.1,"name":"search","request":"Search(phrase=''betoneira'', order=<Order.RELEVANCE: ''relevance''>, asks='''', brief=False)","rows":[]},{"step":"draft","at_ms":3.2,"by":"built-in","text":"Não encontrei \"betoneira\" no sistema. Quer que eu chame um atendente?","ok":true,"violations":[]}],"tokens":0,"blocked_drafts":0,"wrong_tool":false,"took_ms":3.247145999921486}');
INSERT INTO "traces" VALUES('HZSDZJ','c-0af62be488d6b6ba',1.79822404976910495762e+09,0,'{"ref":"HZSDZJ","conversation":"c-0af62be488d6b6ba","question":"tem trena?","steps":[{"step":"tool","at_ms":2.1,"name":"search","request":"Search(phrase=''trena'', order=<Order.RELEVANCE: ''relevance''>, asks='''', brief=False)","rows":["0301"]},{"step":"draft","at_ms":3.8,"by":"built-in","text":"Achei este:\nTrena 5m: R$ 21,90 por UN, sem estoque no momento.\n\nQuer que eu avise quando chegar?\n\nRef. HZSDZJ","ok":true,"violations":[]}],"tokens":0,"blocked_drafts":0,"wrong_tool":false,"took_ms":3.812253999967652}');
INSERT INTO "traces" VALUES('CQZRWV','c-0af62be488d6b6ba',1.79822404978855705263e+09,0,'{"ref":"CQZRWV","conversation":"c-0af62be488d6b6ba","question":"me avisa quando chegar","steps":[{"step":"tool","at_ms":1.6,"name":"alert","request":"Alert(phrase='''')","rows":["0301"]},{"step":"draft","at_ms":3.0,"by":"built-in","text":"Combinado, aviso quando chegar:\nTrena 5m: R$ 21,90 por UN, sem estoque no momento.\n\nPara cancelar, diga \"cancelar aviso\".\n\nRef. CQZRWV","ok":true,"violations":[]}],"tokens":0,"blocked_drafts":0,"wrong_tool":false,"took_ms":3.0703339998581214}');
CREATE TABLE unanswered (
        conversation TEXT PRIMARY KEY, reason TEXT NOT NULL, at REAL NOT NULL,
        alerted INTEGER NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE windows (
        conversation TEXT PRIMARY KEY, address TEXT NOT NULL, at REAL NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "windows" VALUES('c-0af62be488d6b6ba','5531900000002',1.79822404977654385564e+09);
INSERT INTO "windows" VALUES('c-f05f9dc1e42c01e4','5531900000001',1.79822404969657611848e+09);
CREATE INDEX offer_words_conversation ON offer_words (conversation, seq);
CREATE INDEX entries_at ON entries (at);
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
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
    BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
CREATE TRIGGER entries_stay BEFORE DELETE ON entries
    WHEN old.seq > (SELECT floor FROM chain_ends)
    BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
COMMIT;
