// The peer's game: eight unarmed cars in a walled 200 m square, in one lasting Box2D world.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const box2d = await require("box2d-wasm")({
  wasmBinary: readFileSync(new URL("node_modules/box2d-wasm/dist/umd/Box2D.simd.wasm", import.meta.url)),
});

export const CARS = 8;
export const POSES = 10;
const STEPS = 60;
const HALF_SIDE = 100;
const HALF_LENGTH = 2.2;
const HALF_WIDTH = 0.9;
const HALF_BASE = 1.4;
const DENSITY = 150;
const MASS = 4 * HALF_LENGTH * HALF_WIDTH * DENSITY;
const AXLE_GRIP = (9.81 * MASS) / 2;
const CORNERING = 4 * MASS;
const ENGINE = 5 * MASS;
const ROLLING = 0.08 * MASS;
// A change of speed in one step that only a collision can cause.
const JOLT = 2;

// Objects on the WebAssembly heap are never collected, so these two serve every call.
const first = new box2d.b2Vec2(0, 0);
const second = new box2d.b2Vec2(0, 0);

/** @typedef {{steer: number, throttle: number}} Order */

class Car {
  vx = 0;
  vy = 0;
  armour = 1000;
  /** x, y and heading, ten times a turn. */
  track = new Float64Array(3 * POSES);

  /** @param {any} body */
  constructor(body) {
    this.body = body;
    // These point into the body, so they stay current.
    this.position = body.GetPosition();
    this.velocity = body.GetLinearVelocity();
  }

  /** @param {Order} order */
  drive({ steer, throttle }) {
    const vx = this.velocity.get_x();
    const vy = this.velocity.get_y();
    const jolt = Math.sqrt((vx - this.vx) ** 2 + (vy - this.vy) ** 2);
    if (jolt > JOLT) this.armour = Math.max(0, this.armour - Math.round(jolt));
    this.vx = vx;
    this.vy = vy;

    const heading = this.body.GetAngle();
    const cos = Math.cos(heading);
    const sin = Math.sin(heading);
    const ahead = vx * cos + vy * sin;
    const aside = vy * cos - vx * sin;
    const swing = HALF_BASE * this.body.GetAngularVelocity();

    const wheelCos = Math.cos(steer);
    const wheelSin = Math.sin(steer);
    const frontAcross = grip((aside + swing) * wheelCos - ahead * wheelSin);
    const frontAlong = -ROLLING * (ahead * wheelCos + (aside + swing) * wheelSin);
    const frontLeft = frontAlong * wheelSin + frontAcross * wheelCos;
    const rearLeft = grip(aside - swing);
    const forward =
      frontAlong * wheelCos - frontAcross * wheelSin + ENGINE * throttle - ROLLING * ahead;
    const left = frontLeft + rearLeft;

    first.Set(forward * cos - left * sin, forward * sin + left * cos);
    this.body.ApplyForceToCenter(first, true);
    this.body.ApplyTorque(HALF_BASE * (frontLeft - rearLeft), true);
  }

  /** @param {number} pose */
  mark(pose) {
    this.track[3 * pose] = this.position.get_x();
    this.track[3 * pose + 1] = this.position.get_y();
    this.track[3 * pose + 2] = this.body.GetAngle();
  }
}

/** @param {number} slip an axle's sideways speed */
function grip(slip) {
  return Math.min(AXLE_GRIP, Math.max(-AXLE_GRIP, -CORNERING * slip));
}

const wall = new box2d.b2EdgeShape();
const shell = new box2d.b2PolygonShape();
shell.SetAsBox(HALF_LENGTH, HALF_WIDTH);
const fixed = new box2d.b2BodyDef();
const moving = new box2d.b2BodyDef();
moving.set_type(box2d.b2_dynamicBody);

export class Arena {
  /** @param {() => number} random */
  constructor(random) {
    first.Set(0, 0);
    this.world = new box2d.b2World(first);
    const ground = this.world.CreateBody(fixed);
    for (let side = 0, x = HALF_SIDE, y = HALF_SIDE; side < 4; side++, [x, y] = [-y, x]) {
      first.Set(x, y);
      second.Set(-y, x);
      wall.SetTwoSided(first, second);
      ground.CreateFixture(wall, 0);
    }
    this.cars = Array.from({ length: CARS }, (_, i) => {
      const bearing = (2 * Math.PI * i) / CARS;
      first.Set(60 * Math.cos(bearing), 60 * Math.sin(bearing));
      moving.set_position(first);
      moving.set_angle(bearing + Math.PI + (random() - 0.5) / 2);
      const body = this.world.CreateBody(moving);
      const fixture = body.CreateFixture(shell, DENSITY);
      fixture.SetFriction(0.3);
      fixture.SetRestitution(0.2);
      return new Car(body);
    });
  }

  /** @param {Order[]} orders one for each car */
  playTurn(orders) {
    for (let pose = 0; pose < POSES; pose++) {
      for (let step = 0; step < STEPS / POSES; step++) {
        for (let i = 0; i < CARS; i++) this.cars[i].drive(orders[i]);
        this.world.Step(1 / STEPS, 8, 3);
      }
      for (const car of this.cars) car.mark(pose);
    }
  }
}
