-- Stored format 1, as Footfall 0.1.0 (commit 2d21ea5) left it when killed during play. Never change it.
CREATE TABLE migrations (version INTEGER PRIMARY KEY);
INSERT INTO migrations VALUES (1);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES ('secret', 'lO5zyClqVeQa6inA32KD1q9mCYGBRHyjhtArACosIak');
INSERT INTO settings VALUES ('game', '-loBIJZQ2IY5');
CREATE TABLE processes (
       id TEXT PRIMARY KEY, lease_until DOUBLE PRECISION NOT NULL, players INTEGER NOT NULL, build TEXT NOT NULL);
INSERT INTO processes VALUES ('vhBsOnhnrAhu', 1799072250105.33, 1, 'JVFB-gLRXJFh');
CREATE TABLE rooms (key TEXT PRIMARY KEY, process TEXT NOT NULL);
INSERT INTO rooms VALUES ('map/0,0', 'vhBsOnhnrAhu');
CREATE TABLE characters (
       id TEXT PRIMARY KEY, epoch INTEGER NOT NULL, process TEXT, room TEXT, record TEXT NOT NULL, search_name TEXT);
INSERT INTO characters VALUES ('NBuae6WsAmoe', 3, 'vhBsOnhnrAhu', 'map/0,0', '{"name":"Ada 🐎","map":"map","surface":"ground","x":20.5,"z":9.25,"heading":1.5707963267948966,"speedFactor":1.5,"isPlayer":true,"isDead":false,"fields":{"version":0,"values":{"health":61,"coins":17,"bag":["rope",{"gems":2}]}},"cooldowns":{"wish":11799072242451},"login":1799072242364.6118,"playedAt":1799072244937}', 'ada 🐎');
INSERT INTO characters VALUES ('Et19fgNG0WKP', 4, NULL, NULL, '{"name":"O''Bo","map":"map","surface":"ground","x":2.5,"z":2.5,"heading":1.5707963267948966,"speedFactor":1,"isPlayer":true,"isDead":false,"fields":{"version":0,"values":{"health":100,"coins":3,"bag":[]}},"cooldowns":{},"login":1799072242412.813,"playedAt":1799072242462}', 'o''bo');
INSERT INTO characters VALUES ('_nGKfViJMGKc', 2, NULL, NULL, '{"name":"Cy","map":"map","surface":"ground","x":2.5,"z":2.5,"heading":1.5707963267948966,"speedFactor":1,"isPlayer":true,"isDead":false,"fields":{"version":0,"values":{"health":100,"coins":10,"bag":[]}},"cooldowns":{},"login":1799072242438.7517,"playedAt":1799072242466}', 'cy');
INSERT INTO characters VALUES ('guard', 1, 'vhBsOnhnrAhu', 'map/0,0', '{"name":"Guard","map":"map","surface":"ground","x":9.5,"z":9.5,"heading":1.5707963267948966,"speedFactor":1,"isPlayer":false,"isDead":false,"fields":{"version":0,"values":{"health":5,"coins":10,"bag":[]}},"cooldowns":{},"login":0,"playedAt":1799072244937}', NULL);
CREATE INDEX characters_by_name ON characters (search_name);
CREATE TABLE access (
       id TEXT PRIMARY KEY, revoked_at DOUBLE PRECISION NOT NULL DEFAULT 0, banned INTEGER NOT NULL DEFAULT 0);
INSERT INTO access VALUES ('Et19fgNG0WKP', 0.0, 1);
INSERT INTO access VALUES ('_nGKfViJMGKc', 1799072242463.7314, 0);
CREATE TABLE edits (
       map TEXT NOT NULL, key TEXT NOT NULL, edit TEXT NOT NULL, time DOUBLE PRECISION NOT NULL,
       saved_at DOUBLE PRECISION NOT NULL, PRIMARY KEY (map, key));
INSERT INTO edits VALUES ('map', 'door gate', '{"kind":"door","id":"gate","open":true,"locked":false}', 1799072242468.966, 1799072242469.5688);
INSERT INTO edits VALUES ('map', 'solid ground 30,10 2x1', '{"kind":"solid","surface":"ground","area":{"x":30,"z":10,"width":2,"depth":1},"solid":true}', 1799072242470.4094, 1799072242490.7612);
INSERT INTO edits VALUES ('map', 'height ground 40,20 2x2', '{"kind":"height","surface":"ground","area":{"x":40,"z":20,"width":2,"depth":2},"height":0.5}', 1799072242471.0015, 1799072242490.7612);
CREATE INDEX edits_by_saved_at ON edits (saved_at);
