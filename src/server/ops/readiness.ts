import { Router } from "express";

/** Whether each thing that a process needs in order to take players is in order, by name. */
export type Checks = () => Readonly<Record<string, boolean>>;

/** Anyone may ask, so it names what is failing and leaves the reasons to the log. */
export const readinessRoutes = (checks: Checks): Router =>
  Router().get("/readyz", (_, response) => {
    const failing = Object.entries(checks()).flatMap(([name, holds]) => (holds ? [] : name));
    response.status(failing.length > 0 ? 503 : 200);
    response.set("cache-control", "no-store").json({ failing });
  });
