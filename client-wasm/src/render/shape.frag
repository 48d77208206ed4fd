#version 100
precision highp float;

varying vec3 local;
varying vec4 box;
varying vec4 colour;

void main() {
    vec2 corner = abs(local.xy) - box.xy + box.z;
    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - box.z;
    if (box.w > 0.0) outside = abs(outside) - box.w * 0.5;
    float cover = smoothstep(0.0, 1.0, 0.5 - outside * local.z);
    gl_FragColor = vec4(colour.rgb, 1.0) * colour.a * cover;
}
