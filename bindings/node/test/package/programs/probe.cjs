const { webcl } = require("webcl");

for (const call of [() => webcl.getPlatforms().length, () => webcl.createContext()]) {
  try {
    console.log(call());
  } catch (error) {
    console.log(error.name);
  }
}
