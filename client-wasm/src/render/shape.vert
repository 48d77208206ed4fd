#version 100
attribute vec3 position; // z is the width over which the edge fades
attribute vec2 texcoord; // from the shape's centre, in its own axes
attribute vec4 color0;
attribute vec4 normal;   // half width, half height, corner radius, outline width (0 fills it)

uniform mat4 Projection;

varying vec3 local;
varying vec4 box;
varying vec4 colour;

void main() {
    gl_Position = Projection * vec4(position.xy, 0.0, 1.0);
    local = vec3(texcoord, 1.0 / position.z);
    box = normal;
    colour = color0 / 255.0;
}
