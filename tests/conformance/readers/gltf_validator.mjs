// Takes a list of paths, and prints the Khronos validator's messages for each.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const reports = [];
for (const path of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), { maxIssues: 0 });
    reports.push(report.issues.messages);
  } catch (error) {
    reports.push([{ code: "UNREADABLE", message: String(error), severity: 0 }]);
  }
}
process.stdout.write(JSON.stringify(reports));
