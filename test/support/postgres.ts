import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { SQL } from "bun";

const DEBIAN_HOME = "/usr/lib/postgresql";

function findBinaries() {
  const debian = existsSync(DEBIAN_HOME)
    ? [...new Bun.Glob("*/bin/initdb").scanSync({ cwd: DEBIAN_HOME, absolute: true })]
    : [];
  const initdb = debian.sort().at(-1) ?? Bun.which("initdb");
  if (!initdb) throw new Error("These tests need PostgreSQL's server programs: apt-get install postgresql");
  return dirname(initdb);
}

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid() !== 0) return {};
  const idOf = (flag) => Number.parseInt(Bun.spawnSync(["id", flag, "postgres"]).stdout.toString(), 10);
  const user = { uid: idOf("-u"), gid: idOf("-g") };
  if (!user.uid) throw new Error('As root, these tests need the user "postgres": apt-get install postgresql');
  return user;
}

function freePort() {
  using listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  return listener.port;
}

/** Starts a server of its own, in a temporary folder and on a free loopback port. The caller must `stop` it. */
export async function startPostgres({ fsync = false } = {}) {
  const binaries = findBinaries();
  const user = serverUser();
  const folder = mkdtempSync(join(tmpdir(), "codemode-postgres-"));
  const password = crypto.randomUUID();
  writeFileSync(join(folder, "password"), password, { mode: 0o644 });
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const log = Bun.file(join(folder, "log"));
  const spawn = (program, args) =>
    Bun.spawn([join(binaries, program), "-D", "data", ...args], {
      ...user,
      cwd: folder,
      env: {},
      stdio: ["ignore", "ignore", log],
    });

  let server;
  // SIGQUIT shuts down at once, without waiting for clients.
  const kill = () => server?.kill("SIGQUIT");
  async function stop() {
    process.off("exit", kill);
    kill();
    await server?.exited;
    rmSync(folder, { recursive: true, force: true });
  }
  async function fail(what) {
    const output = await log.text();
    await stop();
    throw new Error(`PostgreSQL ${what}:\n${output}`);
  }

  const initdb = spawn("initdb", "-U test -A password --pwfile password -E UTF8 --no-locale -N".split(" "));
  if ((await initdb.exited) !== 0) await fail("could not make its data folder");
  const port = freePort();
  const settings = {
    port,
    fsync,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    max_connections: 300,
  };
  server = spawn(
    "postgres",
    Object.entries(settings).map(([name, value]) => `--${name}=${value}`),
  );
  process.on("exit", kill);
  while (!(await Bun.file(log.name).text()).includes("ready to accept connections")) {
    if (server.exitCode !== null || server.signalCode !== null) await fail("did not start");
    await Bun.sleep(20);
  }

  const urlOf = (database) => `postgres://test:${password}@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    stop,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `test_${++databases}`;
      await using admin = new SQL(urlOf("postgres"), { max: 1 });
      await admin.unsafe(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
  };
}
