// Clips: meshes that deform, such as baked cloth. It needs neither three.js nor Rapier.

/** Plays one of a scene's clips, into two arrays that it fills again each time. */
export class ClipSampler {
  #clip;
  #offsets; // 3 for each point
  #sums; // 3 for each smoothing group

  /** @param {object} clip An entry's `clip`. */
  constructor(clip) {
    const { visual, frames, targets, weights } = (this.#clip = clip);
    this.#offsets = new Float32Array(weights.length && targets.length / (weights.length / frames));
    this.#sums = new Float64Array(visual.positions.length);
    /** 3 for each of the visual's vertices. */
    this.positions = new Float32Array(visual.positions.length);
    /** Likewise. */
    this.normals = new Float32Array(visual.positions.length);
    this.sample(0);
  }

  /** @param {number} seconds Since the start. */
  sample(seconds) {
    const { visual, points } = this.#clip;
    const offsets = this.#mix(seconds);
    for (let vertex = 0; vertex < points.length; vertex++) {
      for (let axis = 0; axis < 3; axis++) {
        const offset = offsets[3 * points[vertex] + axis] ?? 0; // a still clip has no targets
        this.positions[3 * vertex + axis] = visual.positions[3 * vertex + axis] + offset;
      }
    }
    this.#shade();
    return this;
  }

  #mix(seconds) {
    const { frames, frame_rate, loop, targets, weights } = this.#clip;
    const [offsets, count] = [this.#offsets.fill(0), weights.length / frames];
    const time = seconds * frame_rate;
    const place = loop ? ((time % frames) + frames) % frames : clamp(time, 0, frames - 1);
    const frame = Math.floor(place);
    for (let target = 0; target < count; target++) {
      const [from, to] = [frame, (frame + 1) % frames].map((at) => weights[at * count + target]);
      const [weight, first] = [from + (place - frame) * (to - from), target * offsets.length];
      for (let at = 0; at < offsets.length; at++) offsets[at] += weight * targets[first + at];
    }
    return offsets;
  }

  /** As in Blender, each face counts by its angle at the vertex. */
  #shade() {
    const [{ visual, smoothing }, p, sums] = [this.#clip, this.positions, this.#sums.fill(0)];
    const { indices } = visual;
    for (let corner = 0; corner < indices.length; corner++) {
      const first = corner - (corner % 3);
      const a = 3 * indices[corner];
      const b = 3 * indices[first + ((corner + 1) % 3)];
      const c = 3 * indices[first + ((corner + 2) % 3)];
      const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
      const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
      const [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
      const area = Math.sqrt(x * x + y * y + z * z);
      const share = area && Math.atan2(area, ux * vx + uy * vy + uz * vz) / area;
      const group = 3 * smoothing[indices[corner]];
      sums[group] += share * x;
      sums[group + 1] += share * y;
      sums[group + 2] += share * z;
    }
    smoothing.forEach((group, vertex) => {
      const [x, y, z] = [sums[3 * group], sums[3 * group + 1], sums[3 * group + 2]];
      const length = Math.sqrt(x * x + y * y + z * z);
      this.normals.set(length ? [x / length, y / length, z / length] : [0, 0, 1], 3 * vertex);
    });
  }
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
