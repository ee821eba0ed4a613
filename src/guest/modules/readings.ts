import type { GuestModule } from "../module";

const readingsModule: GuestModule = ({ native }) => {
  const timeOrigin = native("preciseTime") as number;
  return {
    performance: { timeOrigin, now: (): number => (native("preciseTime") as number) - timeOrigin },
    crypto: { randomUUID: (): unknown => native("randomUUID") },
  };
};

export default readingsModule;
