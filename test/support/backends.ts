export const backends = ["ffi", "worker"] as const;
