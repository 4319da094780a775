export { Ask } from "./ask";
export { Cast } from "./cast";
export { Dice } from "./dice";
export { HouseRules } from "./house-rules";
export { Mercy } from "./mercy";
export { Numbers } from "./numbers";
