/* The camera, and the passes that look through it. */
#include "jobs/lbm/view/vortices.h"

#include "jobs/lbm/job.h"
#include "jobs/lbm/scene/scales.h"

typedef struct camera {
    double eye[3], to_corner[3], rightward[3], upward[3], sun[3]; /* in cells */
} camera;

/* The body and its near wake, if it is in a stream; and otherwise everything. */
static fm_box worth_seeing(const fm_vortices *vortices, const fm_domain *domain)
{
    fm_box box = vortices->body.box, all = fm_whole_box(domain);
    if (!domain->levels || domain->sides[FM_LBM_LEFT].velocity[0] <= 0)
        return all;
    int height = box.end[1] - box.first[1], length = box.end[0] - box.first[0];
    box.end[0] += FM_MAX(3 * height, 3 * length / 2);
    for (int axis = 0; axis < 3; axis++) {
        box.first[axis] -= height / 4;
        box.end[axis] += height / 4;
    }
    return fm_common_box(box, all);
}

/* Just far enough for the box's corners to be in the picture. */
static double distance_to_see(fm_box box, double axes[3][3], const double half_view[2])
{
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        double seen[3] = { 0 };
        for (int i = 0; i < 9; i++)
            seen[i / 3] += axes[i / 3][i % 3] * (box.end[i % 3] - box.first[i % 3]) *
                           ((corner >> i % 3 & 1) - 0.5);
        distance =
            fmax(distance, seen[2] + 1.05 * fmax(seen[0] / half_view[0], seen[1] / half_view[1]));
    }
    return distance;
}

static camera aim_camera(fm_box box, const fm_subject *subject, const fm_texture *picture)
{
    const double half_width = 0.3; /* of the view, at a distance of 1 */
    double round = subject->orbit[0] * M_PI / 180, up = subject->orbit[1] * M_PI / 180;
    double axes[3][3] = { { cos(round), 0,
                            -sin(round) }, /* rightward, upward, and toward the eye */
                          { -sin(up) * sin(round), cos(up), -sin(up) * cos(round) },
                          { cos(up) * sin(round), sin(up), cos(up) * cos(round) } };
    double half_view[] = { half_width, half_width * picture->height / picture->width };
    double distance = distance_to_see(box, axes, half_view),
           pixel = 2 * half_width / picture->width / subject->zoom;
    camera c;
    for (int axis = 0; axis < 3; axis++) {
        c.eye[axis] = (box.first[axis] + box.end[axis]) / 2.0 + distance * axes[2][axis];
        c.rightward[axis] = pixel * axes[0][axis];
        c.upward[axis] = pixel * axes[1][axis];
        c.to_corner[axis] =
            -axes[2][axis] -
            (picture->width * c.rightward[axis] + picture->height * c.upward[axis]) / 2;
        c.sun[axis] = -0.36 * axes[0][axis] + 0.8 * axes[1][axis] + 0.48 * axes[2][axis];
    }
    return c;
}

static fm_uniform vector(const char *name, const double v[3])
{
    return (fm_uniform){ name, { (float)v[0], (float)v[1], (float)v[2] } };
}

/* With the eye in the volume's own voxels. */
static fm_pass camera_pass(const camera *c, const fm_volume *v, const fm_texture *target)
{
    double eye[3];
    for (int axis = 0; axis < 3; axis++)
        eye[axis] = (c->eye[axis] - v->box.first[axis]) / v->stride;
    fm_pass pass = { .uniforms = { [2] = vector("eye", eye),
                                   vector("to_corner", c->to_corner),
                                   vector("rightward", c->rightward),
                                   vector("upward", c->upward),
                                   vector("sun", c->sun) },
                     .targets = target,
                     .target_count = 1,
                     .area = fm_whole(target),
                     .cost = 8 * FM_FETCH_COST };
    fm_pass_volume(&pass, v, &v->corners);
    return pass;
}

typedef struct programs {
    fm_program *march, *compose[2];
} programs;

static fm_status compile(fm_device *device, programs *p)
{
    if (!device->caps.loop_limit || !device->caps.float_textures)
        return FM_FAIL(FM_E_UNSUPPORTED, "the view of the vortices needs loops and float textures");
    FM_TRY(fm_program_get(device, "vortices/criterion.glsl", NULL, &(fm_program *){ NULL }));
    FM_TRY(fm_program_get(device, "vortices/corners.glsl", NULL, &(fm_program *){ NULL }));
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_program_get(device, "vortices/compose.glsl",
                              (fm_define[]){ { "OVERLAY", i }, { 0 } }, &p->compose[i]));
    return fm_program_get(device, "vortices/march.glsl", NULL, &p->march);
}

static fm_status march(fm_device *device, fm_pass pass, const fm_volume *v,
                       const fm_texture *speeds, double level)
{
    pass.loop_turns = FM_MIN(500, device->caps.loop_limit);
    pass.cost = 3.0 * FM_FETCH_COST * FM_MIN(pass.loop_turns, v->size[0] + v->size[1] + v->size[2]);
    pass.inputs[1] = (fm_input){ "speeds", speeds };
    pass.uniforms[7] = (fm_uniform){ "level", { (float)level } };
    pass.uniforms[8] = (fm_uniform){ "stride", { (float)v->stride } };
    pass.uniforms[9] = (fm_uniform){ "most_steps", { (float)pass.loop_turns } };
    return fm_pass_run(device, &pass);
}

static fm_status make_pictures(fm_device *device, fm_vortices *vortices, const fm_subject *subject)
{
    int width = (int)fmin(subject->detail, device->caps.max_texture / fmax(1, subject->shape));
    int height = FM_MAX(1, (int)(width * subject->shape));
    for (int i = 0; i < 2; i++)
        FM_TRY(fm_texture_new(device, &vortices->hits[i], width, height, 4));
    FM_TRY(fm_texture_clear(device, &vortices->hits[1]));
    FM_TRY(fm_texture_new(device, &vortices->speeds, width, height, 1));
    return fm_texture_new_as(device, &vortices->overlay, width, height, 4, FM_BYTE);
}

fm_status fm_vortices_look(fm_vortices *vortices, const fm_scene *scene, fm_lbm *lbm,
                           const fm_subject *subject, fm_view *view)
{
    fm_device *device = lbm->device;
    programs p;
    FM_TRY(compile(device, &p));
    FM_TRY(fm_vortices_survey(vortices, scene, lbm));
    if (!vortices->overlay.id)
        FM_TRY(make_pictures(device, vortices, subject));
    camera c = aim_camera(worth_seeing(vortices, &scene->domain), subject, &vortices->overlay);
    for (int i = 0; i < (scene->domain.levels ? 2 : 1); i++) {
        const fm_volume *v = i ? &vortices->body : &vortices->flow;
        fm_pass pass = camera_pass(&c, v, &vortices->hits[i]);
        pass.program = p.march;
        FM_TRY(march(device, pass, v, i ? &device->zero : &vortices->criterion,
                     i ? 0.5 : vortices->level));
    }
    for (int i = 0; i < 2; i++) {
        fm_pass pass = camera_pass(&c, &vortices->flow, i ? &vortices->overlay : &vortices->speeds);
        pass.program = p.compose[i];
        pass.inputs[0] = (fm_input){ "vortices", &vortices->hits[0] };
        pass.inputs[1] = (fm_input){ "body", &vortices->hits[1] };
        pass.uniforms[7] = (fm_uniform){ "speed_unit", { (float)fm_speed_unit(scene) } };
        FM_TRY(fm_pass_run(device, &pass));
    }
    *view =
        (fm_view){ &vortices->speeds, &vortices->overlay, fm_scene_scale(scene, FM_SHOW_VORTICES) };
    return FM_OK;
}

void fm_vortices_free(fm_device *device, fm_vortices *vortices)
{
    fm_texture *all[] = { &vortices->flow.corners, &vortices->body.corners, &vortices->criterion,
                          &vortices->hits[0],      &vortices->hits[1],      &vortices->speeds,
                          &vortices->overlay };
    for (size_t i = 0; i < FM_COUNT(all); i++)
        fm_texture_free(device, all[i]);
}

enum {
    SIDE = 16
};

/* A whirl about z with a Gaussian core has Q > 0 just within that core. Seen from the side, the
 * nearest point of it is a known way off, and moves at a known speed. */
static fm_status look_at_whirl(fm_vortices *vortices, const fm_scene *scene, fm_lbm *lbm)
{
    const double core = 4, rate = 0.01;
    float velocity[SIDE * SIDE * 4][3] = { { 0 } }, speed;
    for (int i = 0; i < (int)FM_COUNT(velocity); i++) {
        double x = i % SIDE - 7.5, y = (i / SIDE) % SIDE - 7.5;
        double turning = rate * exp(-(x * x + y * y) / (2 * core * core));
        velocity[i][0] = (float)(-turning * y);
        velocity[i][1] = (float)(turning * x);
    }
    fm_view view;
    FM_TRY(fm_lbm_write_fields(lbm, *velocity, NULL));
    FM_TRY(fm_vortices_look(vortices, scene, lbm,
                            &(fm_subject){ .shape = 1, .zoom = 1, .orbit = { 90 }, .detail = 9 },
                            &view));
    FM_TRY(fm_texture_read(lbm->device, view.values, (fm_rect){ 4, 4, 1, 1 }, &speed, 1));
    double fastest = rate * core * exp(-0.5);
    return (double)speed > 0.9 * fastest && (double)speed < 1.01 * fastest
               ? FM_OK
               : FM_FAIL(FM_E_WRONG_ANSWER, "the view of a known vortex is wrong");
}

static fm_status check(fm_device *device, int variant)
{
    const fm_scene scene = { { 3, { SIDE, SIDE, 4 }, 0.1 }, .speed = 0.02, .dx = 1, .dt = 1 };
    (void)variant;
    FM_TRY(compile(device, &(programs){ 0 }));
    if (device->compile_only)
        return FM_OK;
    fm_lbm *lbm;
    fm_vortices vortices = { 0 };
    FM_TRY(fm_lbm_create(device, &lbm, &scene.domain, FM_LBM_PACKED));
    fm_status status = look_at_whirl(&vortices, &scene, lbm);
    fm_vortices_free(device, &vortices);
    fm_lbm_free(&lbm);
    return status;
}

const fm_job fm_vortices_job = { "lbm-vortices", 1, fm_only_variant, .check = check };
