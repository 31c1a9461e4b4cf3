"""As much of each old version's structures as the game reader and Blender's own loading need."""

_COMMON = {
    "Link": "Link *next *prev",
    "ListBase": "void *first *last",
    "Library": "ID id; char name[240]; Library *parent",
    "Text": "ID id; char *name; int flags nlines; ListBase lines",
    "TextLine": "TextLine *next *prev; char *line; int len",
    "Group": "ID id; ListBase gobject; int layer; float dupli_ofs[3]",
    "GroupObject": "GroupObject *next *prev; Object *ob",
    "Base": "Base *next *prev; int lay flag; Object *object",
    "UnitSettings": "float scale_length",
    "bScreen": "ID id; Scene *scene",
    "ToolSettings": "float doublimit",
    "RenderData": "int cfra sfra efra; short size xsch ysch frs_sec; "
    "float frs_sec_base xasp yasp framelen; char engine[32]",
    "MVert": "float co[3]",
    "MEdge": "int v1 v2; short flag pad",
    "MFace": "int v1 v2 v3 v4; short mat_nr; char edcode flag",
    "MTFace": "float uv[4][2]; char flag transp; short mode",
    "MPoly": "int loopstart totloop; short mat_nr; char flag pad",
    "MLoop": "int v e",
    "CustomDataLayer": "int type; char name[32]; void *data",
    "CustomData": "CustomDataLayer *layers; int totlayer maxlayer",
    "Mesh": "ID id; Material **mat; MFace *mface; MTFace *mtface; MVert *mvert; MEdge *medge; "
    "MPoly *mpoly; MLoop *mloop; CustomData vdata edata fdata pdata ldata; "
    "int totvert totedge totface totpoly totloop; short totcol texflag",
    "ModifierData": "ModifierData *next *prev; int type mode; char name[32]",
    "DecimateModifierData": "ModifierData modifier; float percent",
    "bProperty": "bProperty *next *prev; char name[32]; short type flag; int data; void *poin",
    "bSensor": "bSensor *next *prev; short type",
    "bController": "bController *next *prev; short type",
    "bActuator": "bActuator *next *prev; short type",
    "PythonComponent": "PythonComponent *next *prev",
    "bConstraint": "bConstraint *next *prev; void *data; short type flag; char name[32]; "
    "float enforce",
    "BulletSoftBody": "int flag; float linStiff kDP kPR kDF kMT margin",
}
_BEFORE_LAYERS = {
    "TFace": "void *tpage; float uv[4][2]; int col[4]; char flag transp; short mode tile unwrap",
    "Mesh": "ID id; Material **mat; MFace *mface; TFace *tface; MVert *mvert; MEdge *medge; "
    "int totvert totedge totface; short totcol texflag",
}
_RATE = "short physicsEngine ticrate physubstep maxphystep"


def structures(version, upbge):
    def since(first, fields):
        return f"; {fields}" if version >= first else ""

    def upbges(fields):
        return f"; {fields}" if upbge else ""

    padding = "short upbgeversion upbgesubversion minversion minsubversion; char pad[2]"
    if not upbge:
        padding = "short minversion minsubversion; char pad[6]"
    return {
        **_COMMON,
        **(_BEFORE_LAYERS if version < (243, 0) else {}),
        "ID": f"void *next *prev; Library *lib; char name[{66 if version[0] > 261 else 24}]; "
        "short flag; int us",
        "FileGlobal": f"char subvstr[4]; short subversion; {padding}; "
        "bScreen *curscreen; Scene *curscene",
        "World": "ID id; float gravity" + since((248, 5), _RATE),
        "GameData": f"float gravity; {_RATE}",
        "GameSettings": "int flag",
        "Material": "ID id; float r g b alpha friction reflect"
        + since((259, 3), "GameSettings game"),
        "Scene": "ID id; World *world; Scene *set; ListBase base; int lay; "
        "ToolSettings *toolsettings; RenderData r"
        + since((250, 0), "GameData gm; UnitSettings unit"),
        "bRigidBodyJointConstraint": "Object *tar *child; int type; "
        "float pivX pivY pivZ axX axY axZ minLimit[6] maxLimit[6]; short flag pad"
        + upbges("float breaking"),
        "Object": "ID id; short type partype; Object *parent; void *data; ListBase modifiers; "
        "Material **mat; int totcol actcol; float loc[3] size[3] rot[3] parentinv[4][4] col[4]; "
        "int lay; short transflag trackflag upflag boundtype; char dt restrictflag; "
        "short body_type empty_drawtype; "
        "float mass damping inertia formfactor rdamping empty_drawsize; "
        "ListBase prop sensors controllers actuators constraints; int gameflag gameflag2; "
        "Group *dup_group"
        + since((247, 2), "float margin; BulletSoftBody *bsoft")
        + since((249, 0), "float min_vel max_vel")
        + since((250, 0), "char *matbits; short rotmode pad")
        + since((260, 1), "char collision_boundtype pad2[3]; float dscale[3]")
        + since((264, 0), "float step_height jump_speed fall_speed")
        + since((264, 9), "short col_group col_mask")
        + upbges("float friction rolling_friction reflect max_slope; ListBase components"),
    }
