// The baseline: Colyseus as its own guides would have it, with `pathfinding` and positions in the schema.
// It has no borders, no saving and no tokens, and each player sees only the 79 others in the same room.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Client, Room, Server } from "@colyseus/core";
import { Encoder, type SchemaType, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import PF from "pathfinding";
import type { World } from "../../src/maps/world.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { isFree, MEDIA } from "../../src/world/cells.ts";
import { between, distance, forEachCell, type Point } from "../../src/world/geometry.ts";

const ROOM_SIZE = 80;

const Walker = schema({ x: t.float32(), z: t.float32() }, "Walker");
const TownState = schema({ walkers: t.map(Walker) }, "TownState");

/** `pathfinding` needs a clean grid for every search. Wiping the nodes that it touched is far quicker than a copy. */
function pathFinder({
  terrain: {
    surfaces: [ground],
  },
}: World): (from: Point, to: Point) => Point[] {
  const grid = new PF.Grid(ground.width, ground.depth);
  const finder = new PF.AStarFinder({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  const clean = { g: 0, f: 0, h: undefined, opened: false, closed: false, parent: undefined };
  forEachCell(ground, (x, z) =>
    Object.assign(grid.getNodeAt(x, z), clean, { walkable: isFree(ground, MEDIA.land, x, z) }),
  );
  const touched: PF.Node[] = [];
  const neighboursOf = grid.getNeighbors.bind(grid);
  grid.getNeighbors = (node, diagonals) => {
    const neighbours = neighboursOf(node, diagonals);
    touched.push(...neighbours);
    return neighbours;
  };
  return (from, to) => {
    touched.push(grid.getNodeAt(Math.floor(from.x), Math.floor(from.z)));
    const path = finder.findPath(Math.floor(from.x), Math.floor(from.z), Math.floor(to.x), Math.floor(to.z), grid);
    for (const node of touched.splice(0) as (PF.Node & typeof clean)[]) {
      node.h = node.parent = undefined;
      node.opened = node.closed = false;
    }
    return PF.Util.compressPath(path)
      .slice(1)
      .map(([x, z]) => ({ x: x + 0.5, z: z + 0.5 }));
  };
}

export async function startStockServer(
  world: World,
  patchMs: number,
): Promise<{ url: string; close(): Promise<void> }> {
  const findPath = pathFinder(world);
  Encoder.BUFFER_SIZE = 64 * 1024;

  class Town extends Room<{ state: SchemaType<typeof TownState> }> {
    override maxClients = ROOM_SIZE;
    override state = new TownState();
    private readonly paths = new Map<string, Point[]>();

    override onCreate(): void {
      this.patchRate = patchMs;
      this.setTimestep((elapsedMs) => this.walk((DEFAULT_GAITS.foot.sprintSpeed * elapsedMs) / 1000), patchMs);
      this.onMessage("move", (client, goal: Point & { id: number }) => {
        const walker = this.state.walkers.get(client.sessionId);
        if (!walker) return;
        this.paths.set(client.sessionId, findPath(walker, goal));
        client.send("plan", { id: goal.id, x: walker.x, z: walker.z });
      });
    }

    override onJoin(client: Client): void {
      const { x, z } = world.navigator.largestArea()?.randomSpot(Math.random) ?? world.spawnSpot(Math.random);
      this.state.walkers.set(client.sessionId, new Walker({ x, z }));
      client.send("plan", { x, z, welcome: { epoch: 1 } });
    }

    override onLeave({ sessionId }: Client): void {
      this.state.walkers.delete(sessionId);
      this.paths.delete(sessionId);
    }

    private walk(metres: number): void {
      for (const [id, path] of this.paths) {
        const walker = this.state.walkers.get(id);
        if (!walker || path.length === 0) continue;
        let at: Point = walker;
        let left = metres;
        while (path.length > 0 && distance(at, path[0]) <= left) {
          left -= distance(at, path[0]);
          [at] = path.splice(0, 1);
        }
        if (path.length > 0) at = between(at, path[0], left / distance(at, path[0]));
        [walker.x, walker.z] = [at.x, at.z];
      }
    }
  }

  const http = createServer();
  const transport = new WebSocketTransport({ server: http });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("region", Town);
  await server.listen(0, "127.0.0.1");
  const { port } = http.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, close: () => server.gracefullyShutdown(false) };
}
