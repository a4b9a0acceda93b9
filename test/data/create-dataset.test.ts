import {
  type Cell,
  chooseFeatures,
  createDataset,
  createRandom,
  type DatasetOptions,
  generateTraffic,
  tableFromColumns,
} from "evo-ids";
import { describe, expect, it } from "vitest";

function labelled(label: Cell[], options?: DatasetOptions, others: Record<string, Cell[]> = {}) {
  const bytes = label.map((_, row) => 10 * row);
  return createDataset(tableFromColumns({ bytes, ...others, label }), options);
}

describe("labels", () => {
  it("merges spellings, and orders classes whatever the order of rows", () => {
    const labels = ["Smurf.", " NORMAL", "back", "smurf", "smurf", "ｎormal."];
    expect([...labelled(labels).classes]).toEqual([2, 0, 1, 2, 2, 0]);
    expect(labelled(labels).classNames).toEqual(["normal", "back", "smurf"]);
    expect(labelled(labels.reverse()).classNames).toEqual(["normal", "back", "smurf"]);
  });

  it.each<[Cell[], DatasetOptions?]>([
    [[0, 1]],
    [[false, true]],
    [["no", "Yes"]],
    [[1, -1], { normal: "1.0" }],
  ])("names the lone attack class of %j", (labels, options) => {
    const data = labelled(labels, options);
    expect(data).toMatchObject({ labels: Uint8Array.of(0, 1), classNames: ["normal", "attack"] });
  });

  it("leaves out and counts rows that have no label", () => {
    const labels = ["benign", null, "Unknown", "dos", "Background", "-", "todo"];
    const data = labelled(labels, { unlabelled: "TODO" });
    expect(data).toMatchObject({ rowCount: 2, unlabelledRows: 5, labels: Uint8Array.of(0, 1) });
    expect(data.table.columns[0]).toMatchObject({ values: Float64Array.of(0, 30) });
    expect(labelled(["Background", "bot"], { normal: "background" }).rowCount).toBe(2);
  });

  it("copies nothing when no row is left out", () => {
    const table = generateTraffic({ rows: 600 });
    expect(createDataset(table).table).toBe(table);
    expect(createDataset(table).excluded).toEqual([{ name: "label", reason: "the label" }]);
  });

  it("takes attack classes from a second column", () => {
    const data = labelled([0, 1, 1, 1], {}, { attack_cat: ["Normal", "Worms", null, " worms"] });
    expect([...data.classes]).toEqual([0, 2, 1, 2]);
    expect(data.features).toEqual(["bytes"]);
    const listed = labelled([0, 1], { features: ["attack_cat"] }, { attack_cat: ["a", "b"] });
    expect(listed.classNames).toEqual(["normal", "attack"]);
  });

  it("makes datasets of normal rows only, and of attacks only", () => {
    expect([...labelled(["BENIGN", "BENIGN"]).labels]).toEqual([0, 0]);
    expect([...labelled(["smurf.", "PortScan"]).labels]).toEqual([1, 1]);
    expect([...labelled(["a", "b"], { normal: [] }).labels]).toEqual([1, 1]);
    expect([...labelled(["a"], { normal: "ok", requireNormal: false }).labels]).toEqual([1]);
  });

  it.each<[Cell[], DatasetOptions, RegExp]>([
    [["ok", "bad"], { normal: "okay" }, /no row has the label "okay".* holds "ok", "bad"/],
    [["ok", "bad"], {}, /obviously means normal: it holds "ok", "bad"/],
    [[1, -1], {}, /obviously means normal/],
    [["normal", "normal*"], {}, /"normal\*", which may or may not/],
    [["normal", "dos", "scan", 0], {}, /"0", which may or may not/],
    [[null, "unknown"], {}, /No row is labelled/],
    [[0, 1], { label: "class" }, /no column "class"/],
    [[0, 1], { ignore: ["byte"] }, /no column "byte"/],
    [[0, 1], { ignore: ["bytes"] }, /No column is left/],
    [[0, 1], { features: ["label"] }, /"label" is the label/],
    [[0, 1], { features: ["bytes", "bytes"] }, /listed twice/],
    [[0, 1], { lable: "x" } as never, /lable/],
    [Array.from({ length: 1100 }, (_, row) => row), { normal: 0 }, /more than 1000 attack classes/],
  ])("says what is wrong in case %#", (labels, options, message) => {
    expect(() => labelled(labels, options)).toThrow(message);
  });

  it.each([
    "not labeled",
    "Un-classified",
    "TBD",
    "needs_review",
    "???",
    "None",
    "inconclusive",
    "Unknown traffic",
  ])("makes no attack class of %j", (word) => {
    expect(labelled(["normal", word, "unknown attack"]).classNames).toEqual([
      "normal",
      "unknown attack",
    ]);
  });

  it.each<[string, Cell[], Record<string, Cell[]>, RegExp]>([
    ["names that reverse it", [1, 0, 0], { kind: ["normal", "dos", "scan"] }, /disagree on 3 rows/],
    [
      "names on its normal rows alone",
      [1, 0, 0],
      { attack_type: [null, "dos", "dos"] },
      /disagree/,
    ],
    ["codes that reverse it", [1, 0, 0], { attack_id: [2, 5, 7] }, /disagree about which/],
    ["one row of another label", ["normal", "dos", "dos"], { is_attack: [0, 1, 0] }, /on 1 rows/],
    ["a joined denial", ["NotDoS", "DoS"], {}, /obviously means normal/],
    ["a denial that follows", ["attack-free", "attack"], {}, /obviously means normal/],
    ["good and bad", [1, 0], { class: ["good", "bad"] }, /disagree/],
    ["a denied attack", ["DoS", "not DoS"], {}, /obviously means normal/],
    ["a denied attack beside normal rows", ["normal", "DoS", "non-DoS"], {}, /may or may not/],
    ['"none" beside attacks', ["none", "DoS"], {}, /obviously means normal/],
  ])("refuses to guess against %s", (_, labels, others, message) => {
    expect(() => labelled(labels, {}, others)).toThrow(message);
    expect(labelled(labels, { label: "label", normal: labels[0] }, others).labels[0]).toBe(0);
  });

  it("takes a signature's message for an attack, whatever its words", () => {
    const messages = [
      "Unverified certificate sent by a server",
      "Web request on a non-standard port",
    ];
    expect(labelled(["normal", ...messages]).classNames).toEqual(["normal", ...messages]);
  });

  it("reads yes and no by the column's name, or refuses", () => {
    const read = (label: string) => [
      ...createDataset(tableFromColumns({ bytes: [1, 2], [label]: [false, true] }), { label })
        .labels,
    ];
    for (const name of ["isMalware", "y", "not_benign"]) expect(read(name)).toEqual([0, 1]);
    for (const name of ["is_safe", "Legit", "non_malicious"]) expect(read(name)).toEqual([1, 0]);
    expect(() => read("allowed")).toThrow(/option "normal"/);
  });

  it("takes classes from a second label that names the attacks", () => {
    const names = (others: Record<string, Cell[]>) =>
      labelled([0, 1, 1], {}, others).classNames.join();
    expect(names({ type: ["normal", "xss", "ddos"] })).toBe("normal,ddos,xss");
    expect(names({ family: ["-", "Mirai", "Okiru"] })).toBe("normal,Mirai,Okiru");
    expect(names({ type: ["tcp", "udp", "icmp"] })).toBe("normal,attack");
  });

  it("finds a label by its name, or asks for it", () => {
    const table = (name: string) => tableFromColumns({ bytes: [1, 2], [name]: ["normal", "dos"] });
    for (const name of ["Class", "is_attack", "Attack Type", "outcome"]) {
      expect(createDataset(table(name)).features).toEqual(["bytes"]);
    }
    expect(() => createDataset(table("what"))).toThrow(/option "label".*"what", "bytes"/);
  });
});

describe("leaks", () => {
  const random = createRandom(1);
  const column = (make: (row: number) => Cell) =>
    Array.from({ length: 600 }, (_, row) => make(row));
  const label = column((row) => ["normal", "dos", "normal", "probe"][row % 4]);
  const isAttack = (row: number) => row % 2 === 1;
  const noise = () => column(() => random.int(9));
  const featuresOf = (others: Record<string, Cell[]>, options?: DatasetOptions) =>
    labelled(label, options, others).features.filter((name) => name !== "bytes");
  const named = (names: string) =>
    Object.fromEntries(names.split(",").map((one) => [one, noise()]));

  it("are found by name", () => {
    const names =
      "id,Flow ID,Unnamed: 0,row_number,srcip,IPV4_DST_ADDR,Src IP Addr,ip.src,sport,L4_SRC_PORT,Source Port,ts,@timestamp,StartTime,Date first seen,Label.1,is_malicious,attack_id";
    expect(featuresOf(named(names))).toEqual([]);
  });

  it("are found by their values", () => {
    const leaks = {
      n: column((row) => row + 1),
      shuffled: column((row) => (row * 77) % 600),
      packet_id: column(() => random.int(1e6)),
      token: column((row) => `C${row}x`),
      peer: column((row) => `10.0.0.${row % 5}`),
      peer6: column((row) => `fe80::${row % 5}`),
      card: column((row) => `00:1a:2b:3c:4d:0${row % 5}`),
      p: column(() => 32_768 + random.int(28_000)),
      seen: column(() => 1.7e12 + random.int(1e8)),
      day: column((row) => `2024-03-0${1 + (row % 5)}`),
      category: column((row) => (isAttack(row) ? `kind ${row % 3}` : "Benign")),
      target: column((row) => Number(isAttack(row))),
    };
    expect(featuresOf(leaks)).toEqual([]);
    expect(featuresOf(leaks, { features: ["peer", "n"] })).toEqual(["peer", "n"]);
  });

  it("include a sensor's name and verdicts, and parts of a time", () => {
    const names =
      "_node_name,sensor_id,observer.name,interface,alert.severity,metadata.flowints.x,risk_score,Predicted,hour,DayOfWeek,frame.time_relative";
    expect(featuresOf(named(names))).toEqual([]);
  });

  it.each<[string, (row: number) => Cell]>([
    ["a time that is 0 where unset", (row) => (row % 3 ? 1.7e9 + random.int(1e5) : 0)],
    ["times years apart", (row) => (row % 3 ? 1.4e9 : 1.7e9) + random.int(1e5)],
    ["nanoseconds among durations", (row) => (row % 3 ? random.int(1e6) : 1.7e18 + row * 1e9)],
    ["a date as digits", () => 20_240_301 + random.int(9)],
    ["a syslog time", (row) => `Mar  ${1 + (row % 3)} 10:00`],
    ["a web server's time", (row) => `0${1 + (row % 3)}/Mar/2024:10:00:00`],
    ["a weekday", (row) => ["Monday", "Tuesday", "Friday"][row % 3]],
    ["an id with gaps", (row) => (row % 7 ? row : null)],
    ["an id that skips", (row) => 500 * row + random.int(400)],
    ["a text id that most rows lack", (row) => (row % 3 ? "-" : `F${row}x`)],
    ["a number that attacks lack", (row) => (isAttack(row) ? null : random.int(9))],
    ["a placeholder that attacks have", (row) => (isAttack(row) ? -1 : random.int(9))],
    ["a note on some attacks", (row) => (row % 4 === 1 ? `case ${row % 3}` : "---")],
    ["two spellings of a value", (row) => (row % 5 ? (isAttack(row) ? "GET" : "get") : "PUT")],
  ])("include %s", (_, make) => {
    expect(featuresOf({ extra: column(make) })).toEqual([]);
  });

  it("include a one-hot copy of a class, but not fields that a protocol lacks", () => {
    const isDos = column((row) => +(row % 4 === 1));
    expect(featuresOf({ label_a: isDos, is_dos: isDos, urgent: isDos })).toEqual(["urgent"]);
    const proto = column((row) => (row % 4 === 1 ? "icmp" : "tcp"));
    const icmp_code = column((row) => (row % 4 === 1 ? random.int(3) : null));
    expect(featuresOf({ proto, icmp_code })).toEqual(["proto", "icmp_code"]);
  });

  it("do not include honest features", () => {
    const honest = {
      ...named(
        "duration,Flow IAT Mean,idle_time,dst_port,Dport,ct_dst_sport_ltm,dst_host_count,orig_ip_bytes,same_src_port_rate,flow_label,vlan_id,valid,type",
      ),
      x: column((row) => row),
      tcp_timestamp_option: column((row) => row % 3 === 0),
      bytes_total: column(() => 1e9 + random.int(1e8)),
      rtt: column((row) => (row % 3 && isAttack(row) ? null : random.next())),
      "_source.ttl": noise(),
      jitter_variance: column(() => 3e12 * random.next()),
      channel_1h_gap_mean: column((row) => (isAttack(row) ? 200 + random.next() : null)),
      tls_signature_algorithm: noise(),
      margin: column((row) => random.next() + Number(isAttack(row))),
      ttl: column((row) => (isAttack(row) ? 254 : 64)),
      failed_logins: column((row) => (isAttack(row) ? 1 + random.int(3) : 0)),
      tcp_base: column(() => random.int(2 ** 31)),
      window: column(() => 40_000 + random.int(20_000)),
      version: column((row) => `1.2.1${row % 3}`),
      proto: column((row) => (isAttack(row) ? "udp" : "tcp")),
    };
    expect(featuresOf(honest)).toEqual(Object.keys(honest));
  });

  it.each<[string, (row: number) => Cell]>([
    ["0 and 1", (row) => Number(!isAttack(row))],
    ["class codes", (row) => [0, 1, 0, 2][row % 4]],
    ["other words", (row) => (isAttack(row) ? "red" : "green")],
    ["a signature", (row) => (isAttack(row) ? `rule ${row % 7}` : null)],
  ])("refuse a column that restates the label as %s, unless it is listed", (_, make) => {
    const others = { hint: column(make) };
    expect(() => featuresOf(others)).toThrow(/"hint" only restates the label/);
    expect(featuresOf(others, { ignore: ["hint"] })).toEqual([]);
    expect(featuresOf(others, { features: ["hint"] })).toEqual(["hint"]);
  });

  it("are listed with their reasons, with or without a label", () => {
    const table = tableFromColumns(named("src_ip,bytes,vlan,class"));
    expect(chooseFeatures(table, { ignore: ["vlan"] })).toEqual({
      features: ["bytes"],
      excluded: [
        { name: "src_ip", reason: "an address" },
        { name: "vlan", reason: 'listed under "ignore"' },
        { name: "class", reason: "a second label" },
      ],
    });
  });
});

describe("labels in doubt", () => {
  it.each([
    ["attack", "other"],
    ["malicious", "needs a ticket"],
    ["attack", "closed by ops"],
    ["dos", "open"],
    ["dos", "can't tell"],
    ["dos", "-1"],
    ["dos", "nromal"],
    ["dos", "whitelisted"],
  ])("refuses to guess beside %s what %s means", (attack, doubtful) => {
    const labels = ["normal", attack, doubtful];
    expect(() => labelled(labels)).toThrow(`"${doubtful}", which may or may not`);
    expect([...labelled(labels, { unlabelled: doubtful }).labels]).toEqual([0, 1]);
    expect([...labelled(labels, { normal: "normal" }).labels]).toEqual([0, 1, 1]);
  });

  it("takes labels that plainly name attacks", () => {
    expect([...labelled(["benign", "malicious", "C&C", "DDoS"]).labels]).toEqual([0, 1, 1, 1]);
    expect([...labelled(["Benign", "Attack", "Okiru", "DDoS"]).labels]).toEqual([0, 1, 1, 1]);
    expect(labelled(["F", "T"]).classNames).toEqual(["normal", "attack"]);
    expect([...labelled(["normal", "suspicious"]).labels]).toEqual([0, 1]);
  });
});

describe("columns that follow the capture", () => {
  const random = createRandom(3);
  const rows = Array.from({ length: 600 }, (_, row) => row);
  const label = rows.map((row) => (row < 420 ? "normal" : "attack"));
  const isKept = (name: string, value: (row: number) => Cell) =>
    labelled(label, {}, { [name]: rows.map(value) }).features.includes(name);

  it.each<[string, (row: number) => Cell]>([
    ["packet_time", (row) => 0.3 * row],
    ["ioc_match", () => +random.chance(0.1)],
    ["offset", (row) => 0.37 * row],
    ["tick", (row) => Math.floor(row / 15)],
    ["written late", (row) => row / 2 + 6 * random.next()],
    ["two files", (row) => (row % 300) * 1.3],
    ["newest on top", (row) => 900.5 - row],
    ["secs_since_start", () => 500 * random.next()],
    ["origin", () => random.pick(["monday.pcap", "b.pcapng", "c.pcap"])],
    ["NAT Source Port", () => Math.floor(6e4 * random.next())],
    ["transport", (row) => random.pick(row < 420 ? ["tcp", "udp"] : ["6", "17"])],
  ])("leaves out %s", (name, value) => expect(isKept(name, value)).toBe(false));

  it.each<[string, (row: number) => Cell]>([
    ["total_bytes", (row) => 1.02 ** row],
    ["entropy", (row) => random.next() + (row < 420 ? 0 : 2)],
    ["Dir", (row) => (row < 420 ? random.pick(["<-", "<->"]) : "->")],
    ["state", (row) => (row < 420 ? "SF" : "S0")],
    ["hops", (row) => row % 13],
    ["retries", (row) => Math.max(0, row - 420) / 2],
  ])("keeps %s", (name, value) => expect(isKept(name, value)).toBe(true));
});
